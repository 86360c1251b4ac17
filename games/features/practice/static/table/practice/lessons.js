// The five lessons. Each is a practice game on a chosen deal, whose casual bots always play alike.
//
// A step is one of the learner's moves: what to `ask`, which cards or bids are `right`, why any other
// is `wrong`, and what to say `after` it. With `bid`, the lesson bids that for the learner.

import { SUITS, cardName } from "../draw/words.js";

const the = (card) => `the ${cardName(card)}`;
const topHearts = (ask, after) => ({
  ask,
  right: ["AH", "KH", "QH"],
  wrong: (card) => `Somebody could beat ${the(card)}. No heart is higher than your top ones.`,
  after,
});

export const LESSONS = [
  {
    name: "Taking tricks",
    dealer: "east",
    bid: 2,
    hands: [
      "7S.4S.2S.AH.9H.4H.8C.6C.3C.KD.7D.5D.2D",
      "KS.QS.3S.QH.JH.8H.AC.7C.2C.AD.JD.TD.4D",
      "AS.JS.8S.KH.7H.5H.2H.KC.JC.TC.QD.9D.8D",
      "TS.9S.6S.5S.TH.6H.3H.QC.9C.5C.4C.6D.3D",
    ],
    steps: [
      {
        ask: "Each player puts one card into a trick, and the highest takes it. Aces are high. You go first: play a card that cannot be beaten.",
        right: ["AH"],
        wrong: (card) => `Somebody may hold a higher card than ${the(card)}. Nothing in its suit beats an ace.`,
        after: "The others had to play hearts too, so your ace takes the trick.",
      },
      {
        ask: "The winner starts the next trick, which is called leading. Lead any club, and see who takes it.",
        right: ["8C", "6C", "3C"],
        wrong: (card) => `That is a ${SUITS[card[1]].slice(0, -1)}. The clubs are the black cards with three leaves.`,
        after: "West's ace takes that one.",
      },
      {
        ask: "West has led the ace of diamonds, and you must follow with a diamond. You cannot win, so keep your best.",
        right: ["2D", "5D", "7D"],
        wrong: () => "The ace beats your king. Play a low diamond, and the king will be the highest one left.",
        after: "Now your king is the top diamond.",
      },
      {
        ask: "North is your partner, and your tricks count together. North's king is winning. What should you add?",
        right: ["4H"],
        wrong: () => "Your team has this trick already. Keep the 9, which may win one later, and play your lowest heart.",
        after: "That is all there is to a trick: follow the suit, and the highest card wins.",
      },
    ],
  },
  {
    name: "Trumps",
    dealer: "south",
    bid: 3,
    hands: [
      "AS.JS.6S.3S.9C.7C.4C.2C.QD.8D.6D.5D.3D",
      "KS.7S.2S.KH.JH.9H.5H.AC.KC.8C.KD.JD.4D",
      "QS.9S.8S.QH.7H.3H.2H.TC.5C.3C.AD.7D.2D",
      "TS.5S.4S.AH.TH.8H.6H.4H.QC.JC.6C.TD.9D",
    ],
    steps: [
      {
        ask: "Spades are trumps: they beat every other suit. You have no hearts, so you may play any card. Take this trick as cheaply as you can.",
        right: ["3S"],
        wrong: (card) =>
          card[1] === "S"
            ? `That would win, but so would any spade. Keep ${the(card)}, and use your lowest.`
            : "A card of another suit cannot win, unless it is a spade.",
        after: "Your lowest spade beats their ace.",
      },
      {
        ask: "Nobody may lead a spade until one has been played. Now one has. Lead the one card that nothing can beat.",
        right: ["AS"],
        wrong: (card) => `Somebody may beat ${the(card)}. No card beats the highest trump.`,
        after: "A higher spade beats a lower one, and the ace beats them all. Run out of a suit, and your small spades can win too.",
      },
    ],
  },
  {
    name: "Bidding",
    dealer: "south",
    hands: [
      "AS.KS.4S.AH.8H.5H.3H.7C.6C.2C.9D.4D.3D",
      "QS.8S.7S.KH.QH.2H.KC.JC.4C.KD.JD.8D.5D",
      "JS.6S.5S.JH.9H.7H.AC.QC.8C.5C.AD.QD.2D",
      "TS.9S.3S.2S.TH.6H.4H.TC.9C.3C.TD.7D.6D",
    ],
    steps: [
      {
        ask: "Before the play, each player bids how many tricks they will take. Count your aces and your high spades, and bid that many.",
        right: [3],
        wrong: (tricks) =>
          tricks > 3
            ? "Too many: if your team falls short, it loses 10 points for each trick bid. Only two aces and the king of spades are safe."
            : "Too few: each trick that you bid and take is worth 10 points. You have two aces and the king of spades.",
        after: "Your partner bid 3 too, so your team needs 6 tricks, for 60 points.",
      },
      {
        ask: "West's king is winning. Take the first of your three.",
        right: ["AH"],
        wrong: () => "That lets the king win. You counted your ace when you bid, and it may be trumped if you wait.",
        after: "One down.",
      },
      {
        ask: "Your spades will win whenever you play them. Give your partner a chance: lead a club or a diamond.",
        right: ["7C", "6C", "2C", "9D", "4D", "3D"],
        wrong: () => "West led the king of hearts, and so may well hold the queen. Try a suit that has not been played.",
        after: "It does not matter which of you takes the tricks. The corner of the table counts your team's bid, and its tricks so far.",
      },
    ],
  },
  {
    name: "Nil",
    dealer: "south",
    hands: [
      "4S.2S.TH.5H.3H.2H.JC.4C.3C.2C.6D.5D.3D",
      "KS.8S.7S.AH.KH.9H.KC.8C.5C.KD.JD.8D.4D",
      "AS.QS.JS.6S.QH.JH.7H.AC.QC.7C.AD.QD.2D",
      "TS.9S.5S.3S.8H.6H.4H.TC.9C.6C.TD.9D.7D",
    ],
    steps: [
      {
        ask: "These cards are all low, and that is worth something too. Nil is a bid to take no trick: it wins 100 points, or loses 100 if you take one. What do you bid?",
        right: [0],
        wrong: () => "You have no ace, no king and no high spade, so you may not take even one trick. This is a hand for Nil.",
        after: "Now you must lose every trick.",
      },
      {
        ask: "Your partner has played the ace to protect you. Any diamond is safe, so get rid of your highest.",
        right: ["6D"],
        wrong: () => "That is safe now, but it leaves you the 6. Keep your lowest cards for when you need them.",
        after: "Good.",
      },
      {
        ask: "Your partner leads another ace. Which club is the most likely to win a trick later? Play it now.",
        right: ["JC"],
        wrong: () => "Your small clubs will lose at any time. The jack is the danger, and under the ace it is safe.",
        after: "That is how to play Nil: always the highest card that still loses. When your partner bids it, play high to protect them.",
      },
    ],
  },
  {
    name: "Bags",
    dealer: "east",
    bid: 2,
    bags: 9,
    hands: [
      "4S.3S.2S.AH.KH.QH.4H.KC.7C.3C.JD.5D.2D",
      "KS.QS.9S.JH.9H.8H.QC.JC.TC.AD.KD.TD.4D",
      "JS.7S.6S.5S.7H.6H.2H.8C.6C.5C.2C.QD.3D",
      "AS.TS.8S.TH.5H.3H.AC.9C.4C.9D.8D.7D.6D",
    ],
    steps: [
      topHearts("You have bid 2 and your partner 1. Make your team's bid first: lead one of your three top hearts.", "That is one."),
      topHearts("Lead another.", "That is two."),
      topHearts("And the third.", "Your bid is made."),
      {
        ask: "Each extra trick is now a bag, worth only 1 point. Ten bags cost 100, and your team has 9. Lead a card that will lose.",
        right: ["2D", "5D", "3C", "7C"],
        wrong: (card) =>
          card === "4H"
            ? "That is the last heart, so it wins unless somebody trumps it. Try a low club or diamond."
            : `Somebody may let ${the(card)} win, and that bag would cost you 100 points. Lead a low one.`,
        after: "Take what you bid, and then stop. The first team to 500 wins, and you now know all that you need.",
      },
    ],
  },
];

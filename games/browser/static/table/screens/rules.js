import { cardFace } from "../draw/cards.js";
import { button, fill, h } from "../draw/dom.js";
import { TERMS } from "../draw/terms.js";
import { capital, count } from "../draw/words.js";
import { from } from "../shell/features.js";
import { loadPresets } from "../shell/presets.js";
import { dataTable, heading, note, panel } from "../shell/widgets.js";

const scoring = (rules) => [
  ["Making your team's bid", "+10 a trick bid"],
  ["Missing it", "-10 a trick bid"],
  ["Each extra trick, a bag", "+1"],
  [`Every ${count(rules.bag_limit, "bag")}`, `-${rules.bag_penalty}`],
  ["Nil, made or failed", `+${rules.nil_points} or -${rules.nil_points}`],
  ["Blind Nil", "Twice that"],
];

export async function rulesScreen(root, { signal }) {
  const presets = await loadPresets({ signal });
  const standard = presets[0].rules;
  const back = history.length > 1 && button("Back", () => history.back());
  fill(
    root,
    h("div", { class: "row title" }, heading("How to play"), from("first step", { newcomer: false }), back),
    h(
      "div",
      { class: "columns" },
      section(
        "The idea",
        "Four people play, as two teams. Your partner sits across from you. Everyone is dealt 13 " +
          "cards, and a hand is played as 13 tricks.",
        "First each player bids: they say how many tricks they expect to take. A team scores by " +
          "taking at least as many as its two bids add up to.",
      ),
      section(
        "Tricks",
        "A trick is one card from each player, in turn. Playing the first is called leading. The " +
          "others must follow with the same suit if they can, and may play any card if they cannot.",
        "The highest card of the suit led takes the trick, and its player leads to the next. Aces " +
          "are high: the order is ace, king, queen, jack, and then 10 down to 2.",
        example(["9H", "KH", "AC", "4H"], "A heart was led, so the king wins. The ace is of another suit."),
      ),
      section(
        "Trumps",
        "Spades are trumps: any spade beats any card of another suit. If a trick has two or more, " +
          "the highest wins. You may play one on another suit only if you cannot follow.",
        example(["9H", "AH", "2S", "4H"], "The 2 of spades is a trump, so it beats the ace."),
        "You may not lead a spade until one has been played, unless you hold nothing else. The " +
          "player left of the dealer bids first, and leads first.",
      ),
      section(
        "Bidding",
        "You bid once. Count a trick for each ace, for most kings, and for each high spade. If you " +
          "hold more than three spades, count one for each of the rest.",
        "Nil promises to take no trick at all. Blind Nil is the same promise, made before you " +
          "look at your cards.",
      ),
      section(
        "Scoring",
        dataTable("Points", ["For", "Points"], scoring(standard)),
        "A nil bidder's tricks are bags, and do not help the team's bid. Once a team reaches " +
          `${standard.target_score}, the higher score wins. A tie plays on.`,
      ),
      section("Words that you will meet", h("dl", { class: "terms" }, Object.entries(TERMS).map(term))),
      section(
        "Saving time",
        "When you are on lead and cannot lose another trick, Claim the rest plays the hand out at once.",
        "Concede gives the game to the other team. With a partner, both must press it in the same hand.",
      ),
      section(
        "Other games",
        "That is the standard game. House rules change it, and each table says what its own are.",
        ...presets.slice(1).map(presetLine),
      ),
      section(
        "Deuces and Jokers",
        "Cards with a gold face are spades in every way, and beat the ace. The table shows its " +
          "top trumps in order, beside your hand.",
      ),
      section(
        "Passing",
        "At some tables, a player who bid Nil passes cards to their partner after the bidding, " +
          "and gets as many back. Choose the cards, then press Pass. Those that you were given " +
          "have a dashed blue edge until you play.",
      ),
      section(
        "The clock",
        "Play with others has a clock. When it runs out, a bot moves for you. After two timeouts in a " +
          "row you are away, and the bot carries on until you come back.",
      ),
      section(
        "With other people",
        "Play now finds you a table. Play with friends opens one, with a link to pass on. " +
          "Whoever follows the link after the start takes a bot's seat at the next deal.",
        "A rated game is between four registered players. If you leave one, or let a bot play " +
          "much of it for you, you are rated as if you had lost. Once both of a team have done " +
          "that, the other team wins.",
      ),
      section(
        "Keyboard",
        "Tab or the arrow keys move between your playable cards, or the bids. Enter or Space " +
          "plays the one that has the focus. From anywhere else, Left or Right leads back to them.",
      ),
    ),
  );
}

function section(title, ...parts) {
  return panel(
    title,
    parts.map((part) => (typeof part === "string" ? h("p", null, part) : part)),
  );
}

const term = ([word, meaning]) => [h("dt", null, capital(word)), h("dd", null, meaning)];

function example(cards, words) {
  return [h("div", { class: "row example" }, cards.map((card) => cardFace(card, []))), note(words)];
}

function presetLine({ name, description }) {
  return h("p", null, h("b", null, `${name}. `), description);
}

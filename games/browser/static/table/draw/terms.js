// The words of the game that a newcomer may not know. Each is explained where it appears.

export const TERMS = {
  trick: "One card from each player. Whoever played the best one takes the trick.",
  lead: "To play the first card of a trick. The others must follow its suit if they can.",
  trump: "A spade. It beats any card of another suit. To trump is to play one on another suit.",
  undertrump: "To play a spade that is lower than one already in the trick.",
  bid: "How many tricks you expect to take. Partners' bids add up.",
  nil: "A bid to take no trick at all.",
  bag: "A trick beyond your team's bid. Too many bring a penalty.",
  set: "A team is set when it takes fewer tricks than it bid, and so loses points.",
  duck: "To play a low card on purpose, so as not to take the trick.",
  cover: "To play high, so that a partner who bid Nil does not take the trick.",
  overtake: "To beat your own partner's card.",
  discard: "To play another suit that is not trumps, when you cannot follow.",
  void: "A suit that a player has no cards of.",
  side: "Of any suit but spades.",
};

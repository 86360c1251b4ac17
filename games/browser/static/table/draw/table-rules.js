// A table's rules in words. Every figure comes from the server's `rules`.

import { capital, count, listOf } from "./words.js";

const BIDDING = {
  whiz: "you bid the number of your spades or Nil",
  mirror: "you bid the number of your spades",
  suicide: "one partner must bid Nil",
};

/** All of the rules, as one sentence. */
export function rulesSentence(rules, mode) {
  const { bag_limit: bags, blind_nil_behind: behind, losing_score: losing } = rules;
  const blind = behind ? `is for a team ${behind} behind` : "is allowed";
  const clauses = [
    BIDDING[rules.bidding],
    topTrumps(rules),
    rules.spades_any_time && "spades may be led at any time",
    rules.min_contract && `a team bids at least ${rules.min_contract}`,
    rules.ten_for_200 && "a bid of ten or more scores 200",
    `Nil is worth ${rules.nil_points}`,
    rules.nil_pass && `a Nil swaps ${count(rules.nil_pass, "card")} with their partner`,
    rules.nil_tricks_help && "a failed Nil's tricks help the team",
    rules.blind_nil ? `Blind Nil ${blind}` : "there is no Blind Nil",
    rules.blind_nil_pass && `a Blind Nil swaps ${count(rules.blind_nil_pass, "card")}`,
    `${bags === 1 ? "each bag costs" : `${bags} bags cost`} ${rules.bag_penalty}`,
  ];
  const endings = [
    losing && `a score of ${losing} loses`,
    rules.max_hands && `the game ends after ${count(rules.max_hands, "hand")}`,
  ];
  const game = rules.bidding in BIDDING ? capital(rules.bidding) : "Spades";
  const where = (parts) => listOf(parts.filter(Boolean));
  if (mode === "duplicate") return `One hand of ${game} for points, where ${where(clauses)}.`;
  return `${game} to ${rules.target_score}, where ${where([...clauses, ...endings])}.`;
}

function topTrumps({ jjdd, jokers, deuces }) {
  if (jjdd) return "two jokers and two deuces are the top trumps";
  const cards = [jokers && "jokers", deuces && "deuces"].filter(Boolean);
  return cards.length > 0 && `${listOf(cards)} are the top trumps`;
}

/** Just enough to tell the games in a list apart. */
export function rulesSummary(rules, mode) {
  const length = [
    `to ${rules.target_score}`,
    rules.max_hands && `${count(rules.max_hands, "hand")} at most`,
  ];
  const parts = [
    rules.bidding in BIDDING && capital(rules.bidding),
    rules.jjdd ? "Joker-Joker-Deuce-Deuce" : [rules.deuces && "Deuces", rules.jokers && "Jokers"],
    mode === "duplicate" ? "one hand" : length,
  ];
  return capital(parts.flat().filter(Boolean).join(", "));
}

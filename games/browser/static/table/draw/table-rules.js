// A table's rules in words. The options, their words and their figures all come from the server.

import { capital, count, listOf } from "./words.js";

export const OPTIONS = JSON.parse(document.getElementById("rule-options").textContent);

const isChosen = (rules, option) => rules[option.name] !== option.default;

/** Those that no other option speaks for. Joker-Joker-Deuce-Deuce does for Jokers, say. */
function ownOptions(rules) {
  const implied = OPTIONS.filter((each) => isChosen(rules, each)).map(({ needs }) => needs);
  return OPTIONS.filter(({ name }) => !implied.some((needs) => name in needs));
}

const gameName = ({ bidding }) => (bidding === "free" ? "Spades" : capital(bidding));

/** All of the rules, as one sentence. */
export function rulesSentence(rules, oneHand = false) {
  const clauses = ownOptions(rules)
    .filter(({ subject }) => !(oneHand && subject === "ending"))
    .map(({ name, says }) => says[rules[name]] ?? says["*"])
    .filter(Boolean)
    .map((clause) => clause.replace(/\{(\w+)\}/g, (_, name) => rules[name]));
  const game = gameName(rules);
  const opening = oneHand ? `One hand of ${game}` : `${game} to ${rules.target_score}`;
  return `${opening}, where ${listOf(clauses)}.`;
}

/** Just enough to tell the games in a list apart. */
export function rulesSummary(rules, oneHand = false) {
  const deck = ownOptions(rules).filter((each) => each.subject === "deck" && isChosen(rules, each));
  const length = [
    `to ${rules.target_score}`,
    rules.max_hands && `${count(rules.max_hands, "hand")} at most`,
  ];
  const parts = [
    rules.bidding !== "free" && gameName(rules),
    deck.map(({ label }) => label),
    oneHand || rules.max_hands === 1 ? "one hand" : length,
  ];
  return capital(parts.flat().filter(Boolean).join(", "));
}

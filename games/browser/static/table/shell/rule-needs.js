// Keeping a choice of rules whole: what one option needs of the others, and what a box must hold.

import { OPTIONS } from "../draw/table-rules.js";
import { capital, listOf } from "../draw/words.js";

const byName = new Map(OPTIONS.map((option) => [option.name, option]));
const isChosen = (rules, { name, default: usual }) => rules[name] !== usual;
const nameOf = ({ label }, value) => (typeof value === "string" ? capital(value) : label);

function inWords(name, value) {
  const { label } = byName.get(name);
  if (typeof value === "boolean") return `${label} is now ${value ? "on" : "off"}`;
  return `${label} is now ${typeof value === "string" ? capital(value) : value}`;
}

/** Set one option of `rules`, and whatever that needs. Gives a sentence on the rest, or "". */
export function setRule(rules, name, value) {
  const [option, changes] = [byName.get(name), {}];
  rules[name] = value;
  const complete = value !== "" && (value !== null || option.default === null);
  if (complete && isChosen(rules, option)) Object.assign(changes, option.needs);
  // The latest choice stands, so an option that needed something else gives way.
  for (const other of OPTIONS.filter((each) => each !== option && isChosen(rules, each))) {
    const now = { ...rules, ...changes };
    const clashes = Object.entries(other.needs).some(([needed, wanted]) => now[needed] !== wanted);
    if (complete && clashes) changes[other.name] = other.default;
  }
  const made = Object.entries(changes).filter(([each, wanted]) => rules[each] !== wanted);
  Object.assign(rules, changes);
  const said = listOf(made.map((change) => inWords(...change)));
  return said && `${said}, to go with ${isChosen(rules, option) ? nameOf(option, value) : "that"}.`;
}

/** The first option whose box does not hold a number that it can take, and a sentence on it. */
export function faultIn(rules) {
  for (const { name, label, min, max, default: usual } of OPTIONS.filter((each) => each.min !== null)) {
    const value = rules[name];
    const fits = Number.isInteger(value) && min <= value && value <= max;
    if (fits || (value === null && usual === null)) continue;
    const none = usual === null ? ", or nothing" : "";
    return { name, sentence: `“${label}” needs a whole number from ${min} to ${max}${none}.` };
  }
  return null;
}

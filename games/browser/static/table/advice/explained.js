// A sentence in which each word of the game can be pressed for its meaning.

import { button } from "../draw/dom.js";
import { TERMS } from "../draw/terms.js";
import { capital } from "../draw/words.js";
import { notify } from "../shell/notices.js";

/** The table itself shows what these are. */
const PLAIN = ["trick", "bid"];
const words = Object.keys(TERMS).filter((term) => !PLAIN.includes(term));
const WORD = new RegExp(`\\b((?:${words.join("|")})s?)\\b`, "i");

export function explained(sentence) {
  const seen = new Set();
  return sentence.split(WORD).map((part, place) => {
    const term = part.toLowerCase().replace(/s$/, "");
    if (place % 2 === 0 || seen.has(term)) return part;
    seen.add(term);
    const explain = () => notify(`${capital(term)}: ${TERMS[term]}`);
    return button(part, explain, { class: "term", title: TERMS[term] });
  });
}

// A league for a room to read: all on one screen, in the largest type that fits.

import { h } from "../draw/dom.js";
import { note } from "../shell/widgets.js";
import { bracket, matchGrid } from "./matches.js";
import { roundName } from "./words.js";

const SIZES_PX = [44, 40, 36, 32, 29, 26, 24, 22, 20, 18, 16, 14, 12];
/** A bracket with more rounds than this is too tall, so the round in play is shown as a grid. */
const MOST_COLUMNS = 4;

export function televised(league, standings) {
  const { format, pairs, rounds, schedule } = league;
  const latest = schedule.at(-1);
  if (!latest) {
    const entered = pairs.filter(({ status }) => status === "entered");
    const names = entered.map(({ title }) => h("li", null, h("bdi", null, title)));
    return names.length ? h("ol", { class: "entries" }, names) : note("No pair has entered yet.");
  }
  const first = Math.max(1, rounds - MOST_COLUMNS + 1);
  if (format === "knockout" && latest.number >= first) return bracket(league, first);
  const tables = h("div", { class: "stack" }, h("h2", null, roundName(league, latest.number)), matchGrid(latest.matches, league));
  return format === "knockout" ? tables : h("div", { class: "halves" }, tables, standings);
}

export function fitToScreen(root) {
  for (const size of SIZES_PX) {
    root.style.fontSize = `${size}px`;
    if (root.scrollHeight <= root.clientHeight && root.scrollWidth <= root.clientWidth) return;
  }
}

// A board's scores on one axis: yours, par's, and a histogram of the field's.

import { h, svg } from "../draw/dom.js";
import { count, signed } from "../draw/words.js";

const BINS = 25;
/** In pixels from the top: the middle of each mark, and the field's baseline. */
const [YOU, PAR, AXIS] = [10, 32, 72];
const TALLEST = 26;

/** Takes a board's results, as the API gives them. */
export function scoreChart({ you, par, scores }) {
  const all = [you?.score, par, ...scores.map(({ score }) => score)].filter(Number.isInteger);
  if (!all.length) return null;
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const along = (score) => (high > low ? (score - low) / (high - low) : 0.5);
  const binOf = (score) => Math.round((BINS - 1) * along(score));
  const middle = (bin) => (100 * (bin + 0.5)) / BINS;
  const inBin = (bin) => scores.filter(({ score }) => binOf(score) === bin);
  const bins = new Map(scores.map(({ score }) => [binOf(score), inBin(binOf(score))]));
  const size = (members) => members.reduce((sum, each) => sum + each.count, 0);
  const most = Math.max(...[...bins.values()].map(size));

  function mark(kind, y, score) {
    const x = middle(binOf(score));
    const [dx, anchor] = x > 50 ? [-11, "end"] : [11, "start"];
    return svg(
      "g",
      { class: kind },
      svg("line", { x1: `${x}%`, x2: `${x}%`, y1: y, y2: AXIS }),
      svg("circle", { cx: `${x}%`, cy: y, r: 6 }),
      svg("text", { x: `${x}%`, y: y + 5, dx, "text-anchor": anchor }, signed(score)),
    );
  }

  function bar([bin, members]) {
    const height = Math.max(3, (TALLEST * size(members)) / most);
    const box = { x: `${middle(bin) - 1.5}%`, y: AXIS - height, width: "3%", height, rx: 1 };
    const made = members.map((each) => `${signed(each.score)}: ${count(each.count, "entrant")}`);
    return svg("rect", box, svg("title", null, made.join("\n")));
  }

  const end = (x, anchor, score) =>
    svg("text", { class: "end", x, y: AXIS + 15, "text-anchor": anchor }, signed(score));
  const plot = svg(
    "svg",
    { height: AXIS + 18 },
    you && mark("you", YOU, you.score),
    par !== null && mark("par", PAR, par),
    [...bins].map(bar),
    svg("line", { x1: 0, x2: "100%", y1: AXIS, y2: AXIS }),
    high > low && [end(0, "start", low), end("100%", "end", high)],
  );
  const names = ["You", "Expert", "Others"].map((name) => h("span", null, name));
  const label = inWords(you, par, scores, size(scores));
  return h("div", { class: "chart", role: "img", "aria-label": label }, names, plot);
}

function inWords(you, par, scores, entrants) {
  const range = () => `${signed(scores[0].score)} to ${signed(scores.at(-1).score)}`;
  return [
    you && `You ${signed(you.score)}.`,
    par === null ? "The expert is still playing." : `The expert ${signed(par)}.`,
    entrants > 0 && `${count(entrants, "entrant")}, from ${range()}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

// Card faces, drawn as SVG on a 100 by 140 sheet.

import { h, svg } from "./dom.js";
import { cardName } from "./words.js";

// Each shape fills a 100 by 100 box.
const SHAPES = {
  S: "M50 2C38 24 7 38 7 61c0 21 27 28 39 11-1 12-5 20-13 26h34c-8-6-12-14-13-26 12 17 39 10 39-11C93 38 62 24 50 2z",
  H: "M50 96C40 76 5 57 5 31 5 4 42-2 50 27 58-2 95 4 95 31c0 26-35 45-45 65z",
  D: "M50 1Q67 28 89 50 67 72 50 99 33 72 11 50 33 28 50 1z",
  C: "M50 3a21 21 0 0 0-15 36A22 22 0 1 0 46 69c0 13-5 23-13 29h34c-8-6-13-16-13-29a22 22 0 1 0 11-30A21 21 0 0 0 50 3z",
  star: "M50 3l13 32 35 3-27 22 9 35-30-19-30 19 9-35L2 38l35-3z",
  K: "M10 80 2 28l26 22 16-26V16h-8V8h8V0h12v8h8v8h-8v8l16 26 26-22-8 52zm0 6h80v12H10z",
  Q: "M14 80 2 40l22 18 4-34 14 28 8-38 8 38 14-28 4 34 22-18-12 40zm2 6h68v10H16zM50 0l7 8-7 8-7-8z",
  J: "M8 80c0-26 16-40 40-40C54 16 74 4 98 4 94 24 82 38 66 44c16 6 26 18 26 36zm-4 6h92v11H4z",
  cap: "M20 80C22 60 18 48 4 54c2-24 26-26 34-4C36 32 40 16 50 6c10 10 14 26 12 44 8-22 32-20 34 4-14-6-18 6-16 26zm-2 5h64v11H18zM6 56a6 6 0 1 0 .1 0zm88 0a6 6 0 1 0 .1 0z",
};

const pairs = (...heights) =>
  heights.flatMap((y) => [
    [38, y],
    [62, y],
  ]);
const middle = (...heights) => heights.map((y) => [50, y]);
const PIPS = {
  2: middle(34, 106),
  3: middle(31, 70, 109),
  4: pairs(31, 109),
  5: [...pairs(31, 109), ...middle(70)],
  6: pairs(31, 70, 109),
  7: [...pairs(31, 70, 109), ...middle(50)],
  8: [...pairs(31, 70, 109), ...middle(50, 90)],
  9: [...pairs(31, 57, 83, 109), ...middle(70)],
  T: [...pairs(31, 57, 83, 109), ...middle(44, 96)],
};

const isJoker = (card) => card === "BJ" || card === "LJ";

/** Whether the view's `trumps` put a card above the ace of spades. */
function isPromoted(card, trumps) {
  return trumps.slice(0, trumps.indexOf("AS")).includes(card);
}

export function cardLabel(card, trumps) {
  return cardName(card) + (isPromoted(card, trumps) ? ", trump" : "");
}

/** A card as decoration, for a parent that carries its name. */
export function cardArt(card, trumps) {
  const promoted = isPromoted(card, trumps);
  return svg(
    "svg",
    { class: looksOf(card, trumps), viewBox: "0 0 100 140", "aria-hidden": "true" },
    svg("rect", { class: "paper", x: 1, y: 1, width: 98, height: 138, rx: 8 }),
    corner(card, promoted),
    svg("g", { transform: "rotate(180 50 70)" }, corner(card, promoted)),
    picture(card),
  );
}

/** Only the rank and suit, for where a whole card would be too small to read. */
export function cardCorner(card, trumps) {
  return svg(
    "svg",
    { class: `${looksOf(card, trumps)} corner`, viewBox: "-2 0 36 58", "aria-hidden": "true" },
    svg("rect", { class: "paper", x: -1, y: 1, width: 34, height: 56, rx: 5 }),
    corner(card, false),
  );
}

export function cardFace(card, trumps) {
  const named = { role: "img", "aria-label": cardLabel(card, trumps), "data-card": card };
  return h("span", { class: "slot", ...named }, cardArt(card, trumps));
}

export function cardBack() {
  return h("span", { class: "slot" }, h("span", { class: "card back" }));
}

function looksOf(card, trumps) {
  const red = card === "BJ" || "HD".includes(card[1]);
  return ["card", red && "red", isPromoted(card, trumps) && "promoted"].filter(Boolean).join(" ");
}

function corner(card, promoted) {
  const trumpMark = promoted && [
    svg("circle", { class: "seal", cx: 16, cy: 67, r: 11 }),
    shape("S", 16, 66.5, 14, "on-seal"),
  ];
  if (isJoker(card)) {
    const size = card === "BJ" ? "B" : "L";
    return [svg("text", { x: 16, y: 29 }, size), shape("star", 16, 43, 20), trumpMark];
  }
  const ten = card[0] === "T" && { textLength: 26, lengthAdjust: "spacingAndGlyphs" };
  const rank = svg("text", { x: 16, y: 29, ...ten }, ten ? "10" : card[0]);
  return [rank, shape(card[1], 15.5, 43, 18), trumpMark];
}

function picture(card) {
  const [rank, suit] = card;
  if (isJoker(card)) {
    const word = (text, y) => svg("text", { class: "legend", x: 50, y }, text);
    return [
      shape("cap", 50, 58, 40),
      word(card === "BJ" ? "BIG" : "LITTLE", 93),
      word("JOKER", 105),
    ];
  }
  if (rank === "A") return shape(suit, 50, 70, suit === "S" ? 50 : 42);
  if (rank in PIPS) return PIPS[rank].map(([x, y]) => shape(suit, x, y, 15.5));
  return [
    svg("rect", { class: "court", x: 30, y: 26, width: 40, height: 88, rx: 4 }),
    shape(rank, 50, 52, 31, "crown"),
    shape(suit, 50, 90, 27),
  ];
}

function shape(name, x, y, size, looks) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return svg("path", { d: SHAPES[name], transform, class: looks });
}

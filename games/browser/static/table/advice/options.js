// The moves that the expert weighed, each figure with a small bar.

import { button, h, spoken } from "../draw/dom.js";
import { SEATS, bidName, capital, cardName, cardNames, signed } from "../draw/words.js";

const SYMBOLS = { S: "♠", H: "♥", C: "♣", D: "♦" };
/** A bar of points is empty this far behind the best, so that a near tie looks like one. */
const POINTS_SPAN = 40;
const BAGS_SPAN = 4;

export function moveLabel({ bid, card, cards }) {
  if (cards) return `Pass ${cardNames(cards.toSorted())}`;
  if (card) return cardName(card);
  return bid ? `Bid ${bidName(bid)}` : "Look first";
}

function shortLabel({ bid, card, cards }) {
  if (!card && !cards) return bid ? bidName(bid) : "Look";
  const short = (each) => (SYMBOLS[each[1]] ? each[0].replace("T", "10") + SYMBOLS[each[1]] : each);
  return (cards ?? [card]).map(short).join(" ");
}

// Rounded as the server rounds in its reasons.
const percent = (chance) => `${Math.round(Math.round(chance * 1000) / 10)}%`;
const tenths = (bags) => (Math.round(Math.round(bags * 100) / 10) / 10).toFixed(1);

function bar(share) {
  const element = h("span", { class: "meter", "aria-hidden": "true" });
  element.style.setProperty("--share", Math.min(Math.max(share, 0.02), 1));
  return element;
}

const chances = (title, meaning, codes, of) => ({ title, meaning, codes, of, say: percent });
const bags = (title, meaning, code, of) => {
  const share = (each) => each / BAGS_SPAN;
  return { title, meaning, codes: [code], of, say: tenths, share };
};

function pointsColumn(options) {
  const all = options.map((option) => option.expected_points);
  const most = Math.max(...all);
  const span = Math.max(POINTS_SPAN, most - Math.min(...all));
  return {
    title: "Points",
    meaning: "Expected points gained on the opponents in this hand",
    codes: ["points", "higher_bid"],
    of: (option) => option.expected_points,
    say: (points) => signed(Math.round(points)),
    share: (points) => 1 - (most - points) / span,
  };
}

/** `decides` marks the figure that the reason cites. The rarer figures show only when cited. */
function columnsOf({ options, reason_code: code, reason_params: params }, you) {
  const cited = (column) => column.codes.some((each) => [code, params.cause].includes(each));
  const alive = (seat) => options.some((option) => option.nil_chances[seat] > 0);
  const nils = SEATS.filter((seat) => alive(seat) || seat === params.seat);
  const nil = (seat) => {
    const whose = seat === you ? "Your" : capital(seat);
    const of = (option) => option.nil_chances[seat];
    return chances(`${whose} nil`, "Chance that it is made", params.seat === seat ? [code] : [], of);
  };
  const rare = [
    chances("They fail", "Chance that the opponents fail", ["set_opponents"], (o) => o.set_chance),
    bags("Bags", "Your team's expected bags", "bags", (o) => o.expected_bags),
    bags("Their bags", "The opponents' bags", "opponent_bags", (o) => o.expected_opponent_bags),
  ];
  return [
    pointsColumn(options),
    chances("Make bid", "Chance of your contract", ["contract", "clinch"], (o) => o.contract_chance),
    ...nils.map(nil),
    ...rare.filter(cited),
    chances("Win game", "Chance of winning the game", ["win_chance"], (o) => o.win_chance),
  ].map((column) => ({ ...column, decides: column.codes.includes(code) }));
}

/** At most `rows` options in their order, always with the first and those that are `named`. */
function chosenRows(options, named, rows) {
  const labels = named.filter(Boolean).map(moveLabel);
  const needed = (option) => option === options[0] || labels.includes(moveLabel(option));
  const rest = options.filter((option) => !needed(option));
  const kept = [...options.filter(needed), ...rest].slice(0, rows);
  return options.filter((option) => kept.includes(option));
}

/** `advice` is a hint or a reviewed move, `seat` its player's, and `made` the move they made. */
export function optionsTable(advice, { seat, made, rows }) {
  if (!advice.options?.length) return null;
  const options = chosenRows(advice.options, [made, advice.reason_params.other], rows);
  const columns = columnsOf({ ...advice, options }, seat);
  const looks = ({ decides }) => ({ class: decides && "decides" });
  const head = (column) =>
    h("th", { scope: "col", title: column.meaning, ...looks(column) }, column.title);
  const cell = (option) => (column) => {
    const value = column.of(option);
    if (value === null) return h("td", null, h("span", { "aria-hidden": "true" }, "–"));
    return h("td", looks(column), column.say(value), bar(column.share?.(value) ?? value));
  };
  const row = (option, place) =>
    h(
      "tr",
      { class: place === 0 && "first" },
      h(
        "th",
        { scope: "row" },
        h("span", { "aria-hidden": "true" }, shortLabel(option)),
        spoken(`${moveLabel(option)}${place === 0 ? ", the expert's choice" : ""}`),
        made && moveLabel(made) === moveLabel(option) && h("i", null, " you"),
      ),
      columns.map(cell(option)),
    );
  return h(
    "table",
    { class: "weighed", "aria-label": "Moves weighed" },
    h("thead", null, h("tr", null, h("th", { scope: "col" }, "Move"), columns.map(head))),
    h("tbody", null, options.map(row)),
  );
}

/** The deciding figure of a hint's first options, small enough to stand beside its sentence. */
export function glance(hint, onOpen) {
  if (!(hint.options?.length > 1)) return null;
  const options = chosenRows(hint.options, [hint.reason_params.other], 3);
  const columns = columnsOf({ ...hint, options });
  const complete = (column) => options.every((option) => column.of(option) !== null);
  const { of, share } = columns.find((each) => each.decides && complete(each)) ?? columns[0];
  const row = (option) => [
    h("span", null, option.cards ? "" : shortLabel(option)),
    bar(share?.(of(option)) ?? of(option)),
  ];
  const named = { class: "glance", "aria-label": "Show the moves weighed" };
  return button(options.map(row), onOpen, named);
}

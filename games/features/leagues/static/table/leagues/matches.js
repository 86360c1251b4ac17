// A match as a card, and the cards of a league as a bracket or as rounds.

import { button, h, spoken } from "../draw/dom.js";
import { listOf } from "../draw/words.js";
import { countdown } from "../shell/countdown.js";
import { isMine, roundName, stateOf } from "./words.js";

function side(pair, { won = false, lost = false, score = null } = {}) {
  const look = ["side", won && "won", lost && "lost", isMine(pair) && "mine"].filter(Boolean);
  return h(
    "div",
    { class: look.join(" "), title: pair.people },
    h("bdi", null, pair.title),
    won && h("span", { class: "tick" }, h("span", { "aria-hidden": "true" }, "✓"), spoken(" won ")),
    h("b", null, score),
  );
}

/** With `full`, it also says who is awaited, and has `onRule` if the reader may rule on it. */
export function matchCard(match, league, { full = false, onRule = null } = {}) {
  const { id, pairs, game, table, winner, decided_by, reason } = match;
  const scores = table?.hand_number ? table.scores : [];
  const sides = pairs.map((each, at) => {
    const won = each === winner && decided_by !== "bye";
    return side(league.pair(each), { won, lost: Boolean(decided_by) && each !== winner, score: scores[at] });
  });
  const live = !decided_by && ["waiting", "active"].includes(table?.status);
  const [words, href] = [stateOf(match, league), `#/${live ? "game" : "replay"}/${game}`];
  const state = live || table?.hand_number ? h("a", { href, "data-key": href }, words) : words;
  const awaited = full && live && table.not_ready.map(league.nameOf);
  const mayRule = onRule && pairs.length === 2;
  const name = pairs.map((each) => league.pair(each).title).join(" against ");
  const stuck = !decided_by && !live && league.status !== "cancelled";
  return h(
    "div",
    { class: `match${live ? " live" : ""}${stuck ? " stuck" : ""}`, role: "group", "aria-label": name },
    sides,
    h(
      "div",
      { class: "state" },
      h("span", null, state),
      full && live && table.ready_by && countdown(table.ready_by, "Time left to get ready"),
      mayRule && button("Rule", () => onRule(match), { class: stuck && "primary", "data-key": id }),
    ),
    awaited?.length > 0 && h("small", null, "Waiting for ", h("bdi", null, listOf(awaited))),
    full && reason && h("small", null, "“", h("bdi", null, reason), "”"),
  );
}

export const matchGrid = (matches, league, options) =>
  h("div", { class: "matches" }, matches.map((match) => matchCard(match, league, { full: true, ...options })));

/** A column for each round from `first` on. Each match stands between the two that feed it. */
export function bracket(league, first = 1) {
  const { schedule, rounds } = league;

  function toCome(number, place) {
    const feeders = schedule[number - 2]?.matches.slice(2 * place, 2 * place + 2) ?? [{}, {}];
    const blank = () => h("div", { class: "side blank" }, spoken("To be decided"), "\u00a0");
    const sides = feeders.map(({ winner }) => (winner ? side(league.pair(winner)) : blank()));
    return h("div", { class: "match" }, sides, h("div", { class: "state" }, "\u00a0"));
  }

  function column(number) {
    const drawn = schedule[number - 1]?.matches.map((match) => matchCard(match, league));
    const cards = drawn ?? Array.from({ length: 2 ** (rounds - number) }, (_, at) => toCome(number, at));
    const name = roundName(league, number);
    const slots = h("ol", null, cards.map((card) => h("li", null, card)));
    return h("section", { "aria-label": name }, h("h3", null, name), slots);
  }

  const columns = Array.from({ length: rounds - first + 1 }, (_, at) => column(first + at));
  return h("div", { class: "bracket" }, columns);
}

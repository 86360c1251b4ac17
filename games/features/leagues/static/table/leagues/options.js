// The form for a league's options, to make one or to change it.

import { h } from "../draw/dom.js";
import { clockName } from "../draw/words.js";
import { CLOCKS } from "../shell/options.js";
import { rulesChoice } from "../shell/rules-choice.js";
import { field, form, labelled, note, select } from "../shell/widgets.js";
import { FORMATS } from "./words.js";

const USUAL = { format: "knockout", preset: "standard", turn_seconds: 30, ready_seconds: 300, advance: "manual" };
const WAITS = [120, 300, 900, 3600, 86400, 7 * 86400, 14 * 86400];
const ADVANCES = [
  ["manual", "When I open it"],
  ["auto", "As the last one ends"],
];
const ABOUT = {
  knockout: "Losers go out. Pairs are seeded in the order that they enter.",
  round_robin: "Every pair meets every other once. It takes up to 32 pairs.",
  swiss: "Nobody goes out. Pairs with like records meet, and never twice.",
};

/** A menu of times, with the league's own if that was set through the API. */
function timeMenu(label, name, usual, chosen, ...more) {
  const times = [...new Set([...usual, chosen ?? usual[0]])].sort((a, b) => a - b);
  const choices = [...times.map((seconds) => [seconds, clockName(seconds)]), ...more];
  return labelled(label, select(choices, chosen ?? "", { name }));
}

/** `league` is null for a new one. Once it has started, only what can still change is offered. */
export function leagueForm(action, league, presets, submit) {
  const was = league ?? USUAL;
  const started = Boolean(league?.schedule.length);
  const rules = rulesChoice(was, presets, { of: "games" });
  const format = select(Object.entries(FORMATS), was.format, { name: "format", onchange: explain });
  const count = { type: "number", min: 1, max: 64, required: false, placeholder: "Automatic" };
  const rounds = field("Rounds", "rounds", { ...count, value: was.rounds });
  const about = note();

  function explain() {
    about.textContent = ABOUT[format.value];
    rounds.hidden = format.value !== "swiss";
  }

  const clocks = CLOCKS.map(([seconds]) => seconds);
  const fields = h(
    "div",
    { class: "league-fields" },
    field("League name", "name", { maxlength: 64, value: was.name }),
    !started && [
      labelled("Format", format),
      rounds,
      rules.preset,
      timeMenu("Time for a move", "turn_seconds", clocks, was.turn_seconds, ["", "No clock"]),
    ],
    timeMenu("Time to get ready", "ready_seconds", WAITS, was.ready_seconds),
    labelled("Next round", select(ADVANCES, was.advance, { name: "advance" })),
  );
  explain();
  return form(action, [fields, !started && [about, rules.more]], (typed) =>
    submit({
      name: typed.name,
      ready_seconds: Number(typed.ready_seconds),
      advance: typed.advance,
      ...(!started && {
        format: typed.format,
        rounds: (typed.format === "swiss" && Number(typed.rounds)) || null,
        turn_seconds: Number(typed.turn_seconds) || null,
        ...rules.asked(),
      }),
    }),
  );
}

// The settings of a new table: a preset, and changes to it. They are remembered for the next one.

import { fill, h } from "../draw/dom.js";
import { rulesSentence } from "../draw/table-rules.js";
import { listOf } from "../draw/words.js";
import { report } from "./notices.js";
import { loadPresets } from "./presets.js";
import { ruleFields } from "./rule-fields.js";
import { recall, remember } from "./storage.js";
import { labelled, select } from "./widgets.js";

const USUAL = { bot_level: "expert", turn_seconds: 30, hints: false };
const CUSTOM = "custom";
const LEVELS = [
  ["casual", "Casual"],
  ["expert", "Expert"],
];
const HINTS = [
  [false, "Off"],
  [true, "On"],
];
export const CLOCKS = [
  [15, "15 s"],
  [30, "30 s"],
  [60, "1 min"],
  [300, "5 min"],
  [3600, "1 hour"],
  [86400, "1 day"],
  [3 * 86400, "3 days"],
  [7 * 86400, "7 days"],
];
/** A game on a clock this long is played over days. */
export const SLOW_SECONDS = 3600;

/**
 * `shared` is the mode for playing with others, `duo` or `table`. `settings(mode)` gives the body
 * for `POST /games`, and `refused(error)` shows why that failed.
 */
export async function tableOptions(shared, { signal }) {
  const presets = await loadPresets({ signal });
  const chosen = { ...USUAL, ...presets[0].rules, ...recall("options") };
  const fields = ruleFields((name, value) => choose({ [name]: value }));
  const rules = () => Object.fromEntries([...fields.keys()].map((name) => [name, chosen[name]]));

  const named = presets.map(({ id, name }) => [id, name]);
  const preset = select([...named, [CUSTOM, "Your own"]], null, { onchange: takePreset });
  const sentence = h("p", { class: "note table-rules" });
  const problem = h("p", { class: "problem", role: "alert" });
  const controls = [...fields.values()].map((field) => field.element);
  const more = h("details", null, h("summary", null, "House rules"), h("div", null, controls));

  function choose(changes) {
    remember("options", Object.assign(chosen, changes));
    describeChoice();
  }

  function takePreset() {
    const found = presets.find(({ id }) => id === preset.value);
    if (!found) return void (more.open = true);
    choose(found.rules);
    fillFields();
  }

  function fillFields() {
    for (const [name, field] of fields) field.show(chosen[name]);
  }

  function describeChoice() {
    const isChosen = (each) => [...fields.keys()].every((key) => each.rules[key] === chosen[key]);
    preset.value = presets.find(isChosen)?.id ?? CUSTOM;
    const blank = [...fields.values()].some(
      ({ name, input }) => chosen[name] === "" || (chosen[name] === null && !input.placeholder),
    );
    fill(sentence, blank ? "A house rule needs a number." : rulesSentence(chosen));
    fill(problem);
    for (const { input } of fields.values()) input.ariaInvalid = null;
  }

  function refused(error) {
    const faults = (error.errors ?? [])
      .map(({ field, detail }) => ({ field: fields.get(field.replace("rules.", "")), detail }))
      .filter(({ field }) => field);
    if (!faults.length) return report(error);
    // A contradiction comes once for each of its two options.
    const say = (detail) => {
      const labels = faults.filter((each) => each.detail === detail).map((each) => each.field.label);
      return `${listOf(labels)}: ${detail}`;
    };
    fill(problem, [...new Set(faults.map(({ detail }) => detail))].map(say).join(" "));
    for (const { field } of faults) field.input.ariaInvalid = true;
    more.open = true;
    faults[0].field.input.focus({ preventScroll: true });
    problem.scrollIntoView({ block: "nearest" });
  }

  function menu(name, label, choices) {
    const onchange = ({ target }) => choose({ [name]: choices[target.selectedIndex][0] });
    const shown = choices.some(([value]) => value === chosen[name]) ? chosen[name] : USUAL[name];
    return labelled(label, select(choices, shown, { onchange }));
  }

  function settings(mode) {
    const clocks = { duo: chosen.turn_seconds ?? USUAL.turn_seconds, table: chosen.turn_seconds };
    return {
      mode,
      // Whoever is asked to a slow game has as long to answer as they would have to move.
      ...(clocks[mode] >= SLOW_SECONDS && { invite_seconds: clocks[mode] }),
      bot_level: chosen.bot_level,
      pace: recall("pace", "normal"),
      turn_seconds: clocks[mode] ?? null,
      hints: mode !== "table" || chosen.hints,
      rules: rules(),
    };
  }

  const menus = [menu("bot_level", "Bot level", LEVELS)];
  if (shared === "duo") menus.push(menu("turn_seconds", "Turn clock", CLOCKS));
  const withFriends = shared === "table" && [
    menu("turn_seconds", "Clock with friends", [...CLOCKS, [null, "None"]]),
    menu("hints", "Hints with friends", HINTS),
  ];
  // The sentence is last, so that as it grows it moves no control.
  const element = h(
    "div",
    { class: "options", role: "group", "aria-label": "Table options" },
    h("div", { class: "row" }, labelled("Game", preset), menus),
    withFriends && h("div", { class: "row" }, withFriends),
    more,
    problem,
    sentence,
  );
  fillFields();
  describeChoice();
  return { element, settings, refused };
}

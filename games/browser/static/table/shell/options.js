// The settings of a new table: a preset, and changes to it. They are remembered for the next one.

import { fill, h } from "../draw/dom.js";
import { rulesSentence } from "../draw/table-rules.js";
import { capital } from "../draw/words.js";
import { report } from "./notices.js";
import { loadLevels, loadPresets } from "./presets.js";
import { ruleFields } from "./rule-fields.js";
import { faultIn, setRule } from "./rule-needs.js";
import { session } from "./session.js";
import { recall, remember } from "./storage.js";
import { labelled, select } from "./widgets.js";

const USUAL = { preset: "standard", bot_level: "expert", partner_level: null, turn_seconds: 30, hints: false };
/** For a first game: a good partner and gentle opponents. */
export const GENTLE = { bot_level: "beginner", partner_level: "expert" };
const CUSTOM = "custom";
/** The house rules that most people ask for, which are always in view. */
const IN_VIEW = ["deuces", "jokers"];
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
 * for `POST /games`, and `refused(error)` shows why that or the request failed. `preset()` gives
 * the preset that the rules start from, and whether they are `changed` from it.
 */
export async function tableOptions(shared, { signal }) {
  const [presets, installed] = await Promise.all([loadPresets({ signal }), loadLevels({ signal })]);
  const levels = installed.map(({ id }) => [id, capital(id)]);
  const chosen = { ...USUAL, ...presets[0].rules, ...recall("options", session.player ? {} : GENTLE) };
  // A level that was remembered may have been uninstalled since.
  for (const name of ["bot_level", "partner_level"]) {
    if (!installed.some(({ id }) => id === chosen[name])) chosen[name] = USUAL[name];
  }
  const fields = ruleFields((name, value) => choose({}, setRule(chosen, name, value), name));
  const rules = () => Object.fromEntries([...fields.keys()].map((name) => [name, chosen[name]]));

  const named = presets.map(({ id, name }) => [id, name]);
  const game = select([...named, [CUSTOM, "Your own"]], null, { onchange: takePreset });
  const sentence = h("p", { class: "note table-rules" });
  const effect = h("p", { class: "effect", role: "status" });
  const problem = h("p", { class: "problem", role: "alert" });
  const controls = (inView) =>
    [...fields.values()].filter(({ name }) => IN_VIEW.includes(name) === inView).map(({ element }) => element);
  const more = h("details", null, h("summary", null, "House rules"), h("div", null, controls(false)));

  /** `typing` names the field that the player is in, which is left as they have it. */
  function choose(changes, consequence = "", typing = null) {
    Object.assign(chosen, changes);
    const exact = presets.find((each) => [...fields.keys()].every((key) => each.rules[key] === chosen[key]));
    chosen.preset = exact?.id ?? chosen.preset;
    game.value = exact?.id ?? CUSTOM;
    remember("options", chosen);
    for (const [name, field] of fields) {
      if (name !== typing) field.show(chosen[name]);
      field.input.ariaInvalid = null;
    }
    fill(sentence, faultIn(chosen)?.sentence ?? rulesSentence(chosen));
    fill(effect, consequence);
    fill(problem);
  }

  function takePreset() {
    const found = presets.find(({ id }) => id === game.value);
    if (found) choose(found.rules);
    else more.open = true;
  }

  function refused(error) {
    const { input } = fields.get(error.cause) ?? {};
    if (!input) return report(error);
    fill(problem, error.message);
    input.ariaInvalid = more.open = true;
    input.focus({ preventScroll: true });
    problem.scrollIntoView({ block: "nearest" });
  }

  function menu(name, label, choices) {
    const onchange = ({ target }) => choose({ [name]: choices[target.selectedIndex][0] });
    const shown = choices.some(([value]) => value === chosen[name]) ? chosen[name] : USUAL[name];
    return labelled(label, select(choices, shown, { onchange }));
  }

  function settings(mode) {
    const fault = faultIn(chosen);
    if (fault) throw new Error(fault.sentence, { cause: fault.name });
    const clocks = { duo: chosen.turn_seconds ?? USUAL.turn_seconds, table: chosen.turn_seconds };
    return {
      mode,
      // Whoever is asked to a slow game has as long to answer as they would have to move.
      ...(clocks[mode] >= SLOW_SECONDS && { invite_seconds: clocks[mode] }),
      bot_level: chosen.bot_level,
      partner_level: chosen.partner_level,
      pace: recall("pace", "normal"),
      turn_seconds: clocks[mode] ?? null,
      hints: mode !== "table" || chosen.hints,
      rules: rules(),
    };
  }

  const withOthers =
    shared === "duo"
      ? menu("turn_seconds", "Turn clock", CLOCKS)
      : [
          menu("turn_seconds", "Clock with friends", [...CLOCKS, [null, "None"]]),
          menu("hints", "Hints with friends", HINTS),
        ];
  // The sentence is last, so that as it grows it moves no control.
  const element = h(
    "div",
    { class: "options", role: "group", "aria-label": "Table options" },
    h("div", { class: "row" }, menu("bot_level", "Bot level", levels), shared === "table" && menu("partner_level", "Bot partner", [[null, "Same level"], ...levels])),
    h("div", { class: "row" }, labelled("Game", game)),
    h("div", { class: "row switches" }, controls(true)),
    h("div", { class: "row" }, withOthers),
    more,
    effect,
    problem,
    sentence,
  );
  const preset = () => ({ ...(presets.find(({ id }) => id === chosen.preset) ?? presets[0]), changed: game.value === CUSTOM });
  choose({});
  return { element, settings, refused, preset };
}

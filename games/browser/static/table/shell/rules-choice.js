// An organiser's choice of rules: a preset, and house rules on top of it.

import { h } from "../draw/dom.js";
import { ruleFields } from "./rule-fields.js";
import { faultIn, setRule } from "./rule-needs.js";
import { labelled, select } from "./widgets.js";

/**
 * `asked()` gives the preset and what differs from it, or nothing if neither was touched.
 * `of` says what is played by them, and options that match `leftOut` get no control.
 */
export function rulesChoice(was, presets, { of, leftOut = /^$/ }) {
  const named = presets.map(({ id, name }) => [id, name]);
  const menu = select(named, was.preset, { onchange: takePreset });
  const base = () => presets.find(({ id }) => id === menu.value).rules;
  const chosen = { ...(was.rules ?? base()) };
  let touched = false;

  function choose(changes) {
    Object.assign(chosen, changes);
    touched = true;
  }
  const all = ruleFields(edit, `${of}-`);
  const effect = h("p", { class: "effect", role: "status" });
  const fields = [...all.values()].filter(({ name }) => !leftOut.test(name));
  const show = () => fields.forEach((each) => each.show(chosen[each.name]));

  function edit(name, value) {
    effect.textContent = setRule(chosen, name, value);
    touched = true;
    for (const each of fields) if (each.name !== name) each.show(chosen[each.name]);
  }

  function takePreset() {
    choose(base());
    show();
  }

  function asked() {
    const fault = faultIn(chosen);
    if (fault) throw new Error(fault.sentence);
    const changed = fields.filter(({ name }) => chosen[name] !== base()[name]);
    const rules = Object.fromEntries(changed.map(({ name }) => [name, chosen[name]]));
    // Options with no control here may have been chosen through the API.
    const before = Object.entries((menu.value === was.preset && was.rules) || {});
    const kept = Object.fromEntries(before.filter(([name]) => leftOut.test(name)));
    return touched ? { preset: menu.value, rules: { ...kept, ...rules } } : {};
  }

  show();
  const controls = fields.map((each) => each.element);
  const summary = h("summary", null, `House rules of the ${of}`);
  const more = h("details", null, summary, h("div", null, controls), effect);
  return { preset: labelled(`Rules of the ${of}`, menu), more, asked };
}

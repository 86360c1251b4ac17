// A control for each rule option. The server says which values, and which together, are allowed.

import { h } from "../draw/dom.js";
import { OPTIONS } from "../draw/table-rules.js";
import { capital } from "../draw/words.js";
import { labelled, select } from "./widgets.js";

/**
 * `onChange(name, value)` hears of each edit. Gives the fields, by option, in the order shown.
 * A second set on one page needs a `prefix` for its ids.
 */
export function ruleFields(onChange, prefix = "") {
  function toggle(name, label, meaning) {
    const id = prefix + name;
    const input = h("input", {
      type: "checkbox",
      id,
      "aria-describedby": `${id}-meaning`,
      onchange: () => onChange(name, input.checked),
    });
    const about = h("small", { id: `${id}-meaning` }, meaning);
    const element = h("div", { class: "toggle" }, input, h("label", { for: id }, label), about);
    return { name, label, input, element, show: (value) => (input.checked = value) };
  }

  function entry(name, label, input) {
    const show = (value) => (input.value = value ?? "");
    return { name, label, input, element: labelled(label, input), show };
  }

  function number(name, label, placeholder) {
    // Text that is no number is sent as text, for the server to refuse, and never as "none".
    const blank = () => (input.validity.badInput ? "" : null);
    const oninput = () => onChange(name, input.value === "" ? blank() : input.valueAsNumber);
    const input = h("input", { type: "number", placeholder, oninput });
    return entry(name, label, input);
  }

  function field({ name, label, description, default: usual, choices }) {
    if (typeof usual === "boolean") return toggle(name, label, description);
    if (!choices) return number(name, label, usual === null ? "None" : undefined);
    const words = choices.map((each) => [each, capital(each)]);
    const onchange = ({ target }) => onChange(name, target.value);
    return entry(name, label, select(words, null, { onchange }));
  }
  return new Map(OPTIONS.map((option) => [option.name, field(option)]));
}

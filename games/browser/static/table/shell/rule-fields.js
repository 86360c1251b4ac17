// A control for each rule option. The server says which values, and which together, are allowed.

import { h } from "../draw/dom.js";
import { labelled, select } from "./widgets.js";

const BIDDING = [
  ["free", "Free"],
  ["whiz", "Whiz"],
  ["mirror", "Mirror"],
  ["suicide", "Suicide"],
];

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

  const onchange = ({ target }) => onChange("bidding", target.value);
  const fields = [
    toggle("deuces", "Deuces", "Twos are top trumps"),
    toggle("jokers", "Jokers", "Two jokers beat everything"),
    toggle("jjdd", "Joker-Joker-Deuce-Deuce", "With both of those, the two of diamonds is third"),
    toggle("spades_any_time", "Lead spades at any time", "They need not be broken"),
    entry("bidding", "Bidding", select(BIDDING, null, { onchange })),
    number("min_contract", "Least team bid"),
    toggle("ten_for_200", "Ten for 200", "For making a bid of ten or more"),
    number("nil_points", "Points for Nil"),
    number("nil_pass", "Cards passed after Nil"),
    toggle("nil_tricks_help", "A failed Nil helps", "Its tricks count for the team's bid"),
    toggle("blind_nil", "Blind Nil", "Bid before you look"),
    number("blind_nil_behind", "Only when behind by"),
    number("blind_nil_pass", "Cards passed after Blind Nil"),
    number("bag_limit", "Bags to a penalty"),
    number("bag_penalty", "Bag penalty"),
    number("target_score", "Play to"),
    number("losing_score", "Lose at", "Never"),
    number("max_hands", "Most hands", "No limit"),
  ];
  return new Map(fields.map((field) => [field.name, field]));
}

// The settings of a new table. They are remembered for the next one.

import { h } from "../draw/dom.js";
import { labelled, select } from "./widgets.js";
import { recall, remember } from "./storage.js";

const USUAL = {
  deuces: false,
  jokers: false,
  blind_nil: true,
  bot_level: "expert",
  target_score: 500,
  turn_seconds: 30,
};
const TOGGLES = [
  ["deuces", "Deuces", "Twos are top trumps"],
  ["jokers", "Jokers", "Two jokers beat everything"],
  ["blind_nil", "Blind Nil", "Bid before you look"],
];
const LEVELS = [
  ["casual", "Casual"],
  ["expert", "Expert"],
];
const TARGETS = [100, 200, 300, 500, 1000].map((score) => [score, `${score}`]);
const CLOCKS = [
  [15, "15 s"],
  [30, "30 s"],
  [60, "1 min"],
  [300, "5 min"],
  [86400, "1 day"],
];

/** `settings()` gives the body for `POST /games`. */
export function tableOptions(mode) {
  const chosen = { ...USUAL, ...recall("options") };

  function choose(name, value) {
    chosen[name] = value;
    remember("options", chosen);
  }

  function toggle([name, label, meaning]) {
    const input = h("input", {
      type: "checkbox",
      id: name,
      checked: chosen[name],
      "aria-describedby": `${name}-meaning`,
      onchange: () => choose(name, input.checked),
    });
    const about = h("small", { id: `${name}-meaning` }, meaning);
    return h("div", { class: "toggle" }, input, h("label", { for: name }, label), about);
  }

  function menu(name, label, choices) {
    const onchange = ({ target }) => choose(name, choices[target.selectedIndex][0]);
    return labelled(label, select(choices, chosen[name], { onchange }));
  }

  const menus = [menu("bot_level", "Bot level", LEVELS), menu("target_score", "Play to", TARGETS)];
  if (mode === "duo") menus.push(menu("turn_seconds", "Turn clock", CLOCKS));
  const named = { role: "group", "aria-label": "Table options" };
  const row = h("div", { class: "row" }, menus);

  function settings() {
    const { deuces, jokers, blind_nil, target_score, bot_level, turn_seconds } = chosen;
    return {
      mode,
      bot_level,
      pace: recall("pace", "normal"),
      turn_seconds: mode === "duo" ? turn_seconds : null,
      rules: { deuces, jokers, blind_nil, target_score },
    };
  }
  return { element: h("div", { class: "options", ...named }, TOGGLES.map(toggle), row), settings };
}

// Pieces that several screens use: panels, forms and tables.

import { fill, h, tableHead, tableRow } from "../draw/dom.js";
import { attempt, sentenceFor } from "./notices.js";

export function heading(text, attributes) {
  return h("h1", { tabindex: -1, ...attributes }, text);
}

export function panel(title, ...children) {
  return h("section", { class: "panel", "aria-label": title }, h("h2", null, title), children);
}

/** A closed section whose form is made when it is opened. */
export function folded(summary, makeForm) {
  const details = h("details", null, h("summary", null, summary));
  details.addEventListener("toggle", () => details.append(makeForm()), { once: true });
  return h("div", { class: "options" }, details);
}

/** One of the start page's ways to play: its buttons, and a few words under them. */
export function way(controls, words) {
  return h("div", { class: "way" }, controls, h("small", null, words));
}

export function note(...children) {
  return h("p", { class: "note" }, children);
}

export function field(label, name, attributes) {
  return labelled(label, h("input", { name, required: true, ...attributes }));
}

/** `choices` are `[value, text]` pairs. */
export function select(choices, chosen, attributes) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, choices.map(option));
}

export function labelled(label, control) {
  return h("label", { class: "field" }, h("span", null, label), control);
}

/** `submit` gets the fields by name. What the server refuses is said beside the button. */
export function form(action, fields, submit) {
  const problem = h("p", { class: "problem", role: "alert" });
  const send = attempt(
    () => submit(Object.fromEntries(new FormData(element))),
    (error) => {
      const control = element.elements[error.errors?.[0]?.field];
      // The server says "this field", and the player knows it by its label.
      const label = control?.labels?.[0]?.firstChild.textContent;
      fill(problem, sentenceFor(error).replace(/\bthis (field|value)\b/gi, (words) => (label ? `“${label}”` : words)));
      control?.focus();
    },
  );
  const onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    send();
  };
  const go = h("button", { class: "primary" }, action);
  const element = h("form", { onsubmit }, fields, problem, go);
  return element;
}

/** Rows that each lead somewhere. A `badge` is its word and whether that is good news. */
export function linkList(rows) {
  function row({ href, badge: [word, good], title, terms, figure }) {
    const parts = [
      h("span", { class: good ? "badge good" : "badge" }, word),
      h("span", { class: "grow" }, h("strong", null, title), h("small", null, terms)),
      figure && h("b", null, figure),
    ];
    return h("li", null, h("a", { href, "data-key": href }, parts));
  }
  return h("ul", { class: "rows" }, rows.map(row));
}

/** The first cell of each row is its heading. */
export function dataTable(name, columns, rows) {
  const body = h("tbody", null, rows.map(tableRow));
  return h("table", { class: "data", "aria-label": name }, tableHead(columns), body);
}

export function figureList(stats) {
  const figure = ([label, value]) => h("div", null, h("dt", null, label), h("dd", null, value));
  return h("dl", { class: "stats" }, figures(stats).map(figure));
}

/** A player's figures, as label and value. */
export function figures(stats = {}) {
  const percent = (rate) => (typeof rate === "number" ? `${Math.round(rate * 100)}%` : "–");
  return Object.entries({
    Wins: stats.wins,
    Games: stats.games,
    Left: stats.left,
    "Win rate": percent(stats.win_rate),
    "Bids made": percent(stats.contract_rate),
    "Nils made": percent(stats.nil_rate),
    "Bags a hand": stats.bags_per_hand?.toFixed(1) ?? "–",
  });
}

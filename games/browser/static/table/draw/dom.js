// Building elements. Strings only ever become text nodes, so no name can turn into markup.

/** `h("p", { class: "note", onclick }, "text", child)`. Null and false are left out. */
export function h(tag, attributes, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onclick, attributes) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** Text for screen readers alone. */
export function spoken(text) {
  return h("span", { class: "spoken" }, text);
}

export function tableHead(columns) {
  const headings = columns.map((column) => h("th", { scope: "col" }, column));
  return h("thead", null, h("tr", null, headings));
}

/** The first cell is the row's heading. */
export function tableRow([first, ...rest]) {
  const cells = rest.map((cell) => h("td", null, cell));
  return h("tr", null, h("th", { scope: "row" }, first), cells);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

const drawn = new WeakMap();

/**
 * Refill `element` only when `facts` change, which keeps focus and animations where they are.
 * When they do change, the focus passes to the new control with the same `data-key`.
 */
export function redraw(element, facts, draw) {
  const key = JSON.stringify(facts);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, draw());
  if (!focused) return;
  element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

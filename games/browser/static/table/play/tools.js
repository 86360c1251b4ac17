// The buttons by the prompt: Sort, Fast and Hint, or the way back from away.

import { button, h, redraw } from "../draw/dom.js";
import { isAway, isMyTurn } from "./prompt.js";

export function createTools({ onSort, onPace, onHint, onResume }) {
  const order = h("small");
  const sort = button(h("span", null, "Sort", order), onSort, { class: "sort" });
  const fast = button("Fast", onPace);
  const hint = button("Hint", onHint);
  const back = button("I'm back", onResume, { class: "primary" });
  const element = h("div", { class: "tools" }, sort, fast, hint, back);

  function draw(view, { sortedBy }) {
    element.hidden = !view.you || view.status !== "active";
    back.hidden = !isAway(view);
    for (const each of [sort, fast, hint]) each.hidden = isAway(view);
    redraw(order, [sortedBy], () => `by ${sortedBy}`);
    sort.ariaLabel = `Sort: by ${sortedBy}`;
    fast.setAttribute("aria-pressed", `${view.pace !== "normal"}`);
    hint.disabled = !isMyTurn(view) || !view.you.cards;
  }
  return { element, draw };
}

// The buttons by the prompt: Sort, Fast, Hint and Say, what features add, or the way back from away.

import { button, h, redraw } from "../draw/dom.js";
import { SEATS } from "../draw/words.js";
import { from } from "../shell/features.js";
import { isAway, isMyTurn } from "./prompt.js";

export function createTools({ id, onSort, onPace, onHint, onSay, onResume }) {
  const added = from("tools", id);
  const order = h("small");
  const sort = button(h("span", null, "Sort ", order), onSort, { class: "sort" });
  const fast = button("Fast", onPace);
  const hint = button("Hint", onHint);
  const say = button("Say", onSay);
  const back = button("I'm back", onResume, { class: "primary" });
  const element = h("div", { class: "tools" }, sort, fast, hint, say, added.map((each) => each.element), back);

  function draw(view, { sortedBy }) {
    element.hidden = !view.you || view.status !== "active";
    back.hidden = !isAway(view);
    sort.hidden = fast.hidden = isAway(view);
    hint.hidden = isAway(view) || !view.hints;
    say.hidden = isAway(view) || !["duo", "table"].includes(view.mode);
    for (const each of added) each.draw(view);
    element.classList.toggle("crowded", [...element.children].filter(({ hidden }) => !hidden).length > 3);
    const present = SEATS.filter((seat) => view.seats[seat].player && !view.seats[seat].left);
    say.disabled = present.length < 2;
    redraw(order, [sortedBy], () => `by ${sortedBy}`);
    fast.setAttribute("aria-pressed", `${view.pace !== "normal"}`);
    hint.disabled = !isMyTurn(view) || !view.you.cards;
  }
  return { element, draw };
}

// The order of the top trumps, which the table's options change.

import { cardCorner } from "./cards.js";
import { h, redraw } from "./dom.js";
import { cardName } from "./words.js";

const DRAWN = 5;

export function createTrumps() {
  const element = h("div", { class: "trumps", role: "img" });

  function draw({ trumps }) {
    const cards = trumps.slice(0, DRAWN);
    const names = cards.map(cardName).join(", ");
    const order = `Trumps, highest first: ${names}, and on down the spades`;
    element.title = order;
    element.setAttribute("aria-label", order);
    redraw(element, cards, () => [
      h("small", null, "Top trumps"),
      h(
        "span",
        null,
        cards.map((card) => cardCorner(card, trumps)),
      ),
    ]);
  }
  return { element, draw };
}

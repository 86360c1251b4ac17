// The player's own cards: one button each, enabled when the server says that it may be played.

import { cardArt, cardBack, cardLabel } from "../draw/cards.js";
import { button, h, redraw } from "../draw/dom.js";
import { arrowKeys } from "./focus.js";

export function createHand(onPlay) {
  const named = { role: "group", "aria-label": "Your hand", tabindex: -1 };
  const element = h("div", { class: "hand", onkeydown: arrowKeys, ...named });
  // A card keeps its button from one drawing to the next, and so keeps the focus.
  const buttons = new Map();

  function buttonFor(card, rules) {
    if (!buttons.has(card)) {
      const looks = { class: "slot", "aria-label": cardLabel(card, rules), "data-card": card };
      buttons.set(
        card,
        button(cardArt(card, rules), () => onPlay(card), looks),
      );
    }
    return buttons.get(card);
  }

  /** `sent` is a move on its way to the server, and `hint` the expert's suggestion. */
  function draw(view, { sent, hint }) {
    element.hidden = !view.you || view.status !== "active";
    if (element.hidden) return;
    const { cards, legal_cards: legal, seat } = view.you;
    const held = view.seats[seat].card_count;
    redraw(element, [cards, held], () =>
      cards
        ? cards.map((card) => buttonFor(card, view.rules))
        : Array.from({ length: held }, cardBack),
    );
    element.classList.toggle("in-play", view.phase !== "bidding");
    element.classList.toggle("on-turn", legal.length > 0);
    for (const [card, each] of buttons) {
      each.disabled = Boolean(sent) || !legal.includes(card);
      each.classList.toggle("sent", sent?.card === card);
      each.classList.toggle("hinted", hint?.card === card);
    }
  }
  return { element, draw };
}

// The player's own cards: one button each, dimmed unless the server says that it may be played
// or that cards are to be passed.

import { cardArt, cardBack, cardLabel } from "../draw/cards.js";
import { button, h, redraw } from "../draw/dom.js";
import { arrowKeys, setUsable } from "./focus.js";

/** The style sheet's hand has room for this many, and closes up for more. */
const DEALT = 13;

export function createHand(onPick) {
  const named = { role: "group", "aria-label": "Your hand", tabindex: -1 };
  const element = h("div", { class: "hand", onkeydown: arrowKeys, ...named });
  // A card keeps its button from one drawing to the next, and so keeps the focus.
  const buttons = new Map();

  function buttonFor(card, trumps) {
    if (!buttons.has(card)) {
      const art = cardArt(card, trumps);
      Object.assign(art, { role: "img", ariaHidden: null, ariaLabel: cardLabel(card, trumps) });
      buttons.set(
        card,
        button(art, () => onPick(card), { class: "slot", "data-card": card }),
      );
    }
    return buttons.get(card);
  }

  /**
   * `sent` is a move on its way to the server, and `hint` the expert's suggestion. `chosen` are the
   * cards picked for a pass, and `received` is the partner's pass.
   */
  function draw(view, { sent, hint, chosen, received }) {
    element.hidden = !view.you || view.status !== "active";
    if (element.hidden) return;
    const { cards, seat } = view.you;
    const passing = view.you.pass_count > 0;
    const legal = passing ? cards : view.you.legal_cards;
    const held = view.seats[seat].card_count;
    redraw(element, [cards, held], () =>
      cards
        ? cards.map((card) => buttonFor(card, view.trumps))
        : Array.from({ length: held }, cardBack),
    );
    element.style.setProperty("--gaps", Math.max(held, DEALT) - 1);
    element.style.setProperty("--row-gaps", Math.ceil(Math.max(held, DEALT) / 2) - 1);
    element.classList.toggle("in-play", view.phase === "playing");
    element.classList.toggle("passing", passing);
    element.classList.toggle("on-turn", legal.length > 0);
    for (const [card, each] of buttons) {
      const hinted = (hint?.cards ?? [hint?.card]).includes(card);
      const given = Boolean(received?.data.cards.includes(card));
      setUsable(each, !sent && legal.includes(card));
      each.classList.toggle("sent", sent?.card === card);
      each.classList.toggle("hinted", hinted);
      each.classList.toggle("received", given);
      each.ariaDescription = (hinted && "The hint") || (given && "From your partner") || null;
      each.ariaPressed = passing ? chosen.includes(card) : null;
    }
  }
  return { element, draw };
}

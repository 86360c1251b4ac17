// Passing cards after a nil: which are chosen, the panel that sends them, and which came in.

import { button, h, redraw } from "../draw/dom.js";
import { count } from "../draw/words.js";

/** `onPass(cards)` sends the choice, and `onChange()` hears when it changes. */
export function createPassing({ onPass, onChange }) {
  let turn = null;
  let chosen = [];
  const ask = h("p");
  const tally = h("span", { class: "chosen-count", role: "status" });
  const send = button("Pass", () => onPass(chosen), { class: "primary" });
  const panel = [ask, h("div", { class: "row" }, tally, send)];

  /** The cards chosen on this turn. */
  function at(now) {
    if (now !== turn) [turn, chosen] = [now, []];
    return chosen;
  }

  function toggle(card) {
    chosen = chosen.includes(card) ? chosen.filter((each) => each !== card) : [...chosen, card];
    onChange();
  }

  /** Done in place, so that the button never moves. */
  function update({ you: { pass_count: size } }, { sent }) {
    redraw(ask, [size], () => `Choose ${count(size, "card")} for your partner.`);
    redraw(tally, [size, chosen.length], () => `${chosen.length} of ${size} chosen`);
    send.disabled = Boolean(sent) || chosen.length !== size;
  }

  /** For the hand: once the choice is complete, Tab skips the other cards. */
  function tabToSend(press) {
    if (press.key !== "Tab" || press.shiftKey || !send.isConnected || send.disabled) return;
    press.preventDefault();
    send.focus();
  }
  return { panel, at, toggle, update, tabToSend };
}

/** The partner's pass to the player, from when `view` holds it until they play a card. */
export function passToMe(view, events) {
  const me = view.you?.seat;
  const last = events.findLast(
    ({ seq, type, data }) =>
      seq <= view.version &&
      ((type === "cards_passed" && data.to === me) || (type === "card_played" && data.seat === me)),
  );
  return last?.type === "cards_passed" ? last : null;
}

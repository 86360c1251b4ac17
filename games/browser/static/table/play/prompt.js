// The line under the table: whose move it is, their clock, a hint, and the way back from away.

import { button, h, redraw } from "../draw/dom.js";
import { bidName, cardName, count, seatName } from "../draw/words.js";
import { URGENT_SECONDS, countdown, secondsUntil } from "../shell/countdown.js";
import { announce } from "../shell/notices.js";

export const isMyTurn = (view) => Boolean(view.you) && view.turn?.seat === view.you.seat;

export function hintSentence({ bid, card, reason }) {
  if (!bid && !card) return reason;
  return `${bid ? `Bid ${bidName(bid)}` : `Play the ${cardName(card)}`}. ${reason}`;
}

export function createPrompt({ signal, onResume }) {
  const line = h("p", { class: "line" });
  const advice = h("p", { class: "advice" });
  const back = button("I'm back", onResume, { class: "primary", hidden: true });
  const element = h("div", { class: "prompt" }, h("div", { class: "grow" }, line, advice), back);
  let announced = null;
  let warning;

  function draw(view, { hint }) {
    const away = view.status === "active" && Boolean(view.you) && view.seats[view.you.seat].away;
    const mine = isMyTurn(view) && !away;
    const [text, deadline] = [sentence(view, away), view.turn?.deadline];
    redraw(line, [text, deadline], () => [
      text,
      " ",
      deadline && countdown(deadline, "Turn clock"),
    ]);
    redraw(advice, [hint], () => hint && hintSentence(hint));
    line.classList.toggle("mine", mine);
    back.hidden = !away;
    document.title = `${mine ? "Your turn" : "Table"} · Spades`;
    if (!mine) clearTimeout(warning);
    else if (announced !== view.turn.number) callToMove(view, text);
  }

  function callToMove({ turn }, text) {
    announced = turn.number;
    announce(text);
    clearTimeout(warning);
    const calm = turn.deadline ? secondsUntil(turn.deadline) - URGENT_SECONDS : 0;
    const warn = () => announce(`${count(URGENT_SECONDS, "second")} left.`);
    if (calm > 0) warning = setTimeout(warn, calm * 1000);
  }

  signal.addEventListener("abort", () => clearTimeout(warning));
  return { element, draw };
}

function sentence(view, away) {
  const { turn, taker, you } = view;
  if (view.status === "waiting") return "The cards are dealt when a partner sits down.";
  if (view.status !== "active") return "The game is over.";
  if (view.paused) return "Everyone is away, so the game is paused.";
  if (away) return "You are away, and a bot is playing for you.";
  if (taker === you?.seat && taker) return "You take the trick.";
  if (taker) return `${seatName(view, taker)} takes the trick.`;
  if (!turn) return "";
  const verb = view.phase === "bidding" ? "bid" : view.trick.length ? "play" : "lead";
  if (isMyTurn(view)) return `Your turn to ${verb}.`;
  return `${you ? "" : "You are watching. "}${seatName(view, turn.seat)} to ${verb}.`;
}

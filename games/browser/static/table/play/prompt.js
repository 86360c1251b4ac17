// The words under the table: whose move it is, their clock, and then a hint or the table's news.

import { glance } from "../advice/options.js";
import { explained } from "../advice/explained.js";
import { h, redraw } from "../draw/dom.js";
import { count, seatName } from "../draw/words.js";
import { URGENT_SECONDS, countdown, secondsUntil } from "../shell/countdown.js";
import { announce } from "../shell/notices.js";
import { setTitle } from "../shell/title.js";
import { chime } from "./chime.js";

const VERBS = { bidding: "bid", passing: "pass" };

export const isMyTurn = (view) => Boolean(view.you) && view.turn?.seat === view.you.seat;
export const isAway = ({ status, you, seats }) =>
  status === "active" && Boolean(you) && seats[you.seat].away;

/** `onOptions()` shows all of a hint's options, where they are out of sight. */
export function createPrompt({ signal, onOptions }) {
  const line = h("p", { class: "line" });
  const advice = h("p", { class: "advice" });
  let announced = null;
  let warning;

  function draw(view, { hint, news, refusal }) {
    const mine = isMyTurn(view) && !isAway(view);
    const [parts, deadline] = [[sentence(view)].flat(), view.turn?.deadline];
    const text = parts.map((part) => part.name ?? part).join("");
    redraw(line, [text, deadline], () => [
      h("span", null, parts.map((part) => (part.name ? h("bdi", { class: "clipped" }, part.name) : part))),
      " ",
      deadline && countdown(deadline, "Turn clock"),
    ]);
    const hinted = hint && !refusal;
    redraw(advice, [hint, news, refusal], () =>
      hinted ? [glance(hint, onOptions), explained(hint.reason)] : (refusal ?? news),
    );
    advice.classList.toggle("news", !hinted);
    line.classList.toggle("mine", mine);
    setTitle(mine ? "Your turn" : "Table");
    if (!mine) clearTimeout(warning);
    if (!view.turn || announced === `${view.turn.number} ${deadline}`) return;
    announced = `${view.turn.number} ${deadline}`;
    // A bot moves before its turn could be read out, and its move says whose it was.
    if (!view.seats[view.turn.seat].bot) announce(text);
    if (mine) callToMove(view);
  }

  function callToMove({ turn }) {
    chime();
    clearTimeout(warning);
    const calm = turn.deadline ? secondsUntil(turn.deadline) - URGENT_SECONDS : 0;
    const warn = () => announce(`${count(URGENT_SECONDS, "second")} left.`);
    if (calm > 0) warning = setTimeout(warn, calm * 1000);
  }

  signal.addEventListener("abort", () => clearTimeout(warning));
  return { elements: [line, advice], draw };
}

/** A name is a part of its own, so that a long one is cut short and the rest is not. */
function sentence(view) {
  const { turn, taker, you } = view;
  if (view.status === "waiting") return "The cards are dealt when a partner sits down.";
  if (view.status !== "active") return "The game is over.";
  if (view.paused) return "Everyone is away, so the game is paused.";
  if (isAway(view)) return "You are away, and a bot is playing for you.";
  if (taker === you?.seat && taker) return "You take the trick.";
  if (taker) return [{ name: seatName(view, taker) }, " takes the trick."];
  if (!turn) return "";
  const verb = VERBS[view.phase] ?? (view.trick.length ? "play" : "lead");
  if (isMyTurn(view)) return `Your turn to ${verb}.`;
  return [you ? "" : "You are watching. ", { name: seatName(view, turn.seat) }, ` to ${verb}.`];
}

// What happened at the table without the player's say: a timeout, a pass, a partner gone.

import {
  SEATS,
  capital,
  cardNames,
  clockRestart,
  isMove,
  moveName,
  seatName,
} from "../draw/words.js";
import { passToMe } from "./passing.js";

/** The one thing most worth saying now, or null. `events` are the game's latest, oldest first. */
export function newsOf(view, events) {
  if (view.status !== "active") return null;
  const me = view.you?.seat;
  // Whatever came before the player last acted, they have seen.
  const acted = (event) =>
    (event.type === "seat_back" || (isMove(event) && event.data.by === "player")) &&
    (!me || event.data.seat === me);
  const fresh = events.slice(events.findLastIndex(acted) + 1);

  const restart = fresh.findLast(({ type }) => type === "clock_restarted");
  if (restart && restart.data.turn === view.turn?.number) return clockRestart(restart.data, view);

  const mine = fresh.findLast((event) => isMove(event) && event.data.seat === me);
  const pass = passToMe(view, events);
  const given = pass && `Your partner passed you ${cardNames(pass.data.cards)}.`;
  const sentences = [me && myTimeout(view.seats[me], mine), given, standIn(view)].filter(Boolean);
  if (sentences.length) return sentences.join(" ");

  const theirs = fresh.findLast((event) => isMove(event) && event.data.by === "timeout");
  if (!theirs) return null;
  return `${seatName(view, theirs.data.seat)} ran out of time, so a bot ${moveName(theirs)}.`;
}

/** `move` is the last that a bot made for the player since they acted, if there is one. */
function myTimeout({ away }, move) {
  if (away) {
    const last = move ? ` It last ${moveName(move)}.` : "";
    return `Your time ran out twice in a row, so a bot plays until you come back.${last}`;
  }
  if (move?.data.by !== "timeout") return null;
  const next = "Miss your next turn too, and it takes over.";
  return `Your time ran out, so a bot ${moveName(move)} for you. ${next}`;
}

function standIn(view) {
  const empty = (seat) => view.seats[seat].left || view.seats[seat].away;
  const seat = SEATS.find((each) => each !== view.you?.seat && empty(each));
  if (!seat) return null;
  const name = seatName(view, seat);
  return view.seats[seat].left
    ? `${name} left, so a bot plays ${capital(seat)} for the rest of the game.`
    : `${name} is away, so a bot plays ${capital(seat)} until they are back.`;
}

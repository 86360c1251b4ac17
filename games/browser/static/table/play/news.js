// What happened at the table without the player's say: a timeout, a pass, a partner gone.

import {
  SEATS,
  capital,
  cardNames,
  clockRestart,
  isMove,
  listOf,
  moveName,
  nameAmong,
  peopleAt,
  seatName,
} from "../draw/words.js";
import { reservedSeat } from "../shell/own-seat.js";
import { passToMe } from "./passing.js";
import { ratingWarning } from "./rating.js";
import { concessionNews } from "./shortcuts.js";

/** The one thing most worth saying now, or null. `events` are the game's latest, oldest first. */
export function newsOf(view, events) {
  if (view.status !== "active") return null;
  const kept = reservedSeat(view);
  if (kept) return `You sit ${capital(kept)} at the next deal. Until then you are watching.`;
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
  const sentences = [me && myTimeout(view.seats[me], mine), given].filter(Boolean);
  const theirs = fresh.findLast((event) => isMove(event) && event.data.by === "timeout");
  if (!sentences.length && theirs && !view.seats[theirs.data.seat].away) {
    return `${seatName(view, theirs.data.seat)} ran out of time, so a bot ${moveName(theirs)}.`;
  }
  // The warning comes first, since a small screen cuts the rest off.
  return [me && ratingWarning(view), concessionNews(view), ...sentences, ...standIns(view)].filter(Boolean).join(" ") || null;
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

/** Who is missing from a seat, and who is about to take one. */
function standIns(view) {
  const others = SEATS.filter((seat) => seat !== view.you?.seat);
  const [left, away] = ["left", "away"].map((how) =>
    others.filter((seat) => view.seats[seat][how] && (how === "left" || !view.seats[seat].left)),
  );
  const names = (seats) => listOf(seats.map((seat) => seatName(view, seat)));
  const play = (seats) =>
    `${seats.length > 1 ? "bots play" : "a bot plays"} ${listOf(seats.map(capital))}`;
  // At a table by code, somebody may drop in.
  const howLong = view.mode === "table" ? "" : " for the rest of the game";
  const arrival = (seat) => {
    const next = view.seats[seat].reserved_for;
    return next && `${nameAmong(next, peopleAt(view))} sits ${capital(seat)} at the next deal.`;
  };
  return [
    left.length && `${names(left)} left, so ${play(left)}${howLong}.`,
    away.length &&
      `${names(away)} ${away.length > 1 ? "are" : "is"} away, so ${play(away)} until they are back.`,
    ...others.map(arrival),
  ];
}

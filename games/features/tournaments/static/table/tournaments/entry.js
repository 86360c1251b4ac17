// A player's place in a tournament, and the way to their next board.

import { button, h } from "../draw/dom.js";
import { count, signed, timeName } from "../draw/words.js";
import { attempt } from "../shell/notices.js";
import { api, session } from "../shell/session.js";
import { note } from "../shell/widgets.js";

const days = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeZone: "UTC" });

export const titleOf = ({ day, name }) => (day ? days.format(new Date(day)) : name);
export const percentOf = ({ percent }) => (percent === null ? "–" : `${Number(percent.toFixed(1))}%`);
export const againstPar = ({ against_par: points }) => (points === null ? "–" : signed(points));

/** A board's results, or its tournament where they may be closed to the player. */
export function backFromBoard({ status, tournament: { id, board } }) {
  return status === "finished" ? `#/board/${id}/${board}` : `#/tournament/${id}`;
}

export async function playNext(id) {
  const view = await api.post(`/tournaments/${id}/play`, {}, { repeatable: true });
  location.hash = `#/game/${view.id}`;
}

/** Null when there is nothing to play. */
export function playButton({ id, can_play: canPlay, your_boards: own }) {
  if (!canPlay) return null;
  const unfinished = own.at(-1)?.outcome === "playing";
  const label = unfinished ? `Carry on with board ${own.length}` : `Play board ${own.length + 1}`;
  const play = attempt(() => playNext(id));
  return button(label, play, { class: "primary", "data-key": "play" });
}

/** "6 boards · 12 entrants · Closes 1 Feb 2026, 00:00" */
export function termsOf({ boards, entrants, status, opens_at: opens, closes_at: closes }) {
  const when = (verb, time) => `${verb} ${timeName(time)}`;
  const close = when(status === "closed" ? "Closed" : "Closes", closes);
  const who = status === "upcoming" ? when("Opens", opens) : count(entrants, "entrant");
  return [count(boards, "board"), who, status === "cancelled" ? "Cancelled" : close].join(" · ");
}

/** Past the close, while the tournament waits for boards in play. */
export function closingNote({ status, closes_at: closes, stops_at: stops }) {
  if (status !== "open" || Date.now() < new Date(closes)) return null;
  return note(`No new board can be begun. Those in play have until ${timeName(stops)}.`);
}

/** How the player stands, or before their first board whether they would be ranked. */
export function standingNote({ you, boards, ranked, status }) {
  if (status === "cancelled") return h("p", null, "It was cancelled, so nobody is ranked.");
  if (!you) return status === "closed" ? null : guestNote();
  const place = you.rank ? `Rank ${you.rank} of ${ranked}` : "Unranked";
  const lead = you.against_par;
  const expert = lead ? `${count(Math.abs(lead), "point")} ${lead > 0 ? "ahead of" : "behind"}` : "level with";
  const beaten = `you have beaten ${percentOf(you)} of the scores made with the same cards`;
  const figures = you.played ? `${beaten}${lead === null ? "" : `, and are ${expert} the expert bot`}` : "you have no score yet";
  const line = h("p", null, h("b", null, `${place}. `), `After ${you.played} of ${count(boards, "board")}, ${figures}.`);
  return [line, status === "open" && guestNote()];
}

export function guestNote() {
  if (session.player && !session.player.guest) return null;
  const register = h("a", { href: "#/account" }, "register or sign in");
  const why = "Guests play unranked, on deals of their own. To play the ranked deals, ";
  return note(why, register, ".");
}

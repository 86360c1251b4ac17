// What a league's parts are called.

import { count, nameAmong } from "../draw/words.js";
import { isMe } from "../shell/own-seat.js";

export const FORMATS = { knockout: "Knockout", round_robin: "Round robin", swiss: "Swiss" };
export const STATUSES = { entering: "Entries open", playing: "Playing", finished: "Finished", cancelled: "Cancelled" };
const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

export const isMine = (pair) => pair.players.some(isMe);

/** The league, with `pair(id)`, and names that tell its players apart. */
export function withNames(league) {
  const everyone = league.pairs.flatMap(({ players }) => players);
  const nameOf = (player) => nameAmong(player, everyone);
  const pairs = league.pairs.map((pair) => {
    const people = pair.players.map(nameOf).join(" & ");
    return { ...pair, people, title: pair.name ?? people };
  });
  const byId = new Map(pairs.map((pair) => [pair.id, pair]));
  return { ...league, pairs, nameOf, pair: (id) => byId.get(id) };
}

export function roundName({ format, rounds }, number) {
  return (format === "knockout" && LAST_ROUNDS[rounds - number]) || `Round ${number}`;
}

export function progressOf({ format, status, pairs, schedule, rounds }) {
  const entered = pairs.filter((pair) => pair.status !== "proposed").length;
  const round = status === "playing" && `round ${schedule.length} of ${rounds}`;
  return [FORMATS[format], count(entered, "pair"), round].filter(Boolean).join(" · ");
}

/** How a match stands, in a few words. */
export function stateOf({ decided_by, winner, table }, league) {
  if (decided_by === "no_show") return winner ? "No-show" : "Neither pair came";
  if (decided_by) return { bye: "Bye", ruling: "By ruling" }[decided_by] ?? "Played";
  if (league.status === "cancelled") return "Called off";
  if (table?.status === "active") return `Playing hand ${table.hand_number}`;
  if (table?.status === "waiting") return `${4 - table.not_ready.length} of 4 ready`;
  return "Needs a ruling";
}

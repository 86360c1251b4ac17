// Lists of games, for the start page, the history and a club.

import { h } from "../draw/dom.js";
import { rulesSummary } from "../draw/table-rules.js";
import { SEATS, capital, isOneHand, listOf, modeName, nameAmong, signed, teamOf, teamsFrom, timeName } from "../draw/words.js";
import { createPagedList } from "./paged-list.js";
import { session } from "./session.js";
import { linkList } from "./widgets.js";

/** The games at `path`, a page at a time, or else `none`. `refresh()` gives how many it shows. */
export function createGameList(path, { signal, none }) {
  // Each undo and each lesson leaves a game behind that nobody wants to see again.
  const keep = ({ mode, status }) => mode !== "practice" || status !== "abandoned";
  return createPagedList(path, { signal, none, keep, summarize: summaryOf, draw: summaryRows });
}

export const isYourTurn = (game) => game.turn?.seat === game.your_seat;
export const gameRows = (games) => summaryRows(games.map(summaryOf));

function summaryRows(summaries) {
  const titled = (row) => ({ ...row, title: [`${row.mode}: `, h("bdi", null, row.names)] });
  return linkList(summaries.map(titled));
}

function summaryOf(game) {
  const over = ["finished", "abandoned"].includes(game.status);
  const sitters = SEATS.flatMap((seat) => game.sitters.filter((each) => each.seat === seat));
  const mine = sitters.find(({ player }) => player.id === session.player?.id)?.seat;
  const players = [...new Map(sitters.map(({ player }) => [player.id, player])).values()];
  const scores = teamsFrom(mine ?? "south").map((team) => game.teams[team].score);
  const deadline = isYourTurn(game) && game.turn.deadline;
  const when = deadline ? `Move by ${timeName(deadline)}` : timeName(game.created_at);
  const change = game.rating_change === null ? "" : ` ${signed(game.rating_change)}`;
  const rated = game.rated ? `Rated${change} · ` : "";
  return {
    href: `#/${over ? "replay" : "game"}/${game.id}`,
    badge: standing(game, mine),
    mode: modeName(game.mode),
    names: listOf(players.map((player) => nameAmong(player, players))),
    terms: `${when} · ${rated}${rulesSummary(game.rules, isOneHand(game))}`,
    figure: scores.join(" to "),
  };
}

function standing(game, mine) {
  if (game.void) return ["Void"];
  if (game.status === "abandoned") return ["Abandoned"];
  if (mine && !game.your_seat) return ["You left"];
  if (game.status === "finished") {
    // In solo and Duo the people are all on South's team. At a table they may be on both.
    if (!mine && game.mode === "table") return ["Finished"];
    // A board is played against the field, whichever team made more, and practice counts for nothing.
    if (["duplicate", "practice"].includes(game.mode)) return ["Finished"];
    return game.winner === teamOf(mine ?? "south") ? ["Won", true] : ["Lost"];
  }
  if (game.status !== "active") return [capital(game.status)];
  if (!game.your_seat) return ["Watch"];
  return isYourTurn(game) ? ["Your turn", true] : ["Playing"];
}

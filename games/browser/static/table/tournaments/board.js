// How a board went: in the middle of the table as it ends, and on a page of its own.

import { fill, h, redraw } from "../draw/dom.js";
import { endingOf, signed } from "../draw/words.js";
import { createHandNotes } from "../history/hand-notes.js";
import { report } from "../shell/notices.js";
import { isMe, withOwnSeat } from "../shell/own-seat.js";
import { poll } from "../shell/poll.js";
import { api } from "../shell/session.js";
import { heading, note, panel } from "../shell/widgets.js";
import { scoreChart } from "./chart.js";
import { playButton, titleOf } from "./entry.js";
import { createPlayerTable } from "./player-table.js";

const link = (href, text) => h("a", { class: "button", href, "data-key": href }, text);
const parLink = ({ par_game: game }) => game && link(`#/replay/${game}`, "How par played it");

function verdict({ you, par }) {
  if (par === null) return note("Par, the expert's score in the same seat, is still being played.");
  if (!you) return null;
  const margin = you.score - par;
  const against = margin ? `${Math.abs(margin)} ${margin > 0 ? "above" : "below"}` : "Level with";
  return h("p", null, `${against} par, and ${you.matchpoints} of ${you.top} matchpoints.`);
}

/** Give `show` the board's results, and again until they have a par. */
async function followResults(path, show, signal) {
  let results;
  const load = async () => show((results = await api.get(`${path}?limit=1`, { signal })));
  await load();
  poll(async () => results.par === null && load(), { signal });
}

/** Stands in for the dock's usual end of a game. */
export function boardEnd(view, signal) {
  const { id, board } = view.tournament;
  const score = view.teams.north_south.score - view.teams.east_west.score;
  const finished = view.status === "finished";
  const [found, ways] = [h("div", { class: "stack" }), h("div", { class: "row" })];

  async function load() {
    const tournament = await api.get(`/tournaments/${id}`, { signal });
    const next = playButton(tournament) ?? link(`#/tournament/${id}`, "Standings");
    fill(ways, next);
    const own = tournament.your_boards.find(({ game }) => game === view.id);
    if (own?.outcome !== "finished") return;
    const show = (results) => {
      fill(found, scoreChart(results), verdict(results));
      const review = link(`#/board/${id}/${board}`, "Review");
      redraw(ways, [results.par_game], () => [next, review, parLink(results)]);
    };
    await followResults(`/tournaments/${id}/boards/${board}`, show, signal);
  }

  load().catch(report);
  const title = `Board ${board}: ${finished ? signed(score) : "not finished"}`;
  return h(
    "div",
    { class: "board-end" },
    h("h2", { tabindex: -1, "data-first": true }, title),
    !finished && h("p", null, endingOf(view.end_reason)),
    found,
    ways,
  );
}

export async function boardScreen(root, { id, details: [number], signal }) {
  if (!/^\d+$/.test(number)) throw new Error("There is no such page.");
  const path = `/tournaments/${id}/boards/${number}`;
  const tournament = await api.get(`/tournaments/${id}`, { signal });
  const [found, play] = [h("div", { class: "stack" }), playButton(tournament)];
  const replay = ({ player, game }) =>
    (tournament.status === "closed" || isMe(player)) &&
    h("a", { href: `#/replay/${game}` }, "Replay");
  const field = createPlayerTable(path, {
    signal,
    name: "Results",
    columns: ["Score", "Matchpoints", "Game"],
    cells: (row) => [signed(row.score), `${row.matchpoints} of ${row.top}`, replay(row)],
    none: "Nobody ranked has finished this board.",
  });
  const show = (results) => {
    const ways = h("div", { class: "row" }, play, parLink(results));
    redraw(found, results, () => [scoreChart(results), verdict(results), ways]);
    return field.refresh();
  };
  await followResults(path, show, signal);
  const own = tournament.your_boards[number - 1];
  const back = h("a", { href: `#/tournament/${id}` }, h("bdi", null, titleOf(tournament)));
  fill(
    root,
    h("div", { class: "row title" }, heading(`Board ${Number(number)}`), back),
    h("div", { class: "columns" }, panel("Scores", found), panel("Results", field.element)),
    own?.outcome === "finished" && (await reviewOf(own.game, signal)),
  );
}

async function reviewOf(game, signal) {
  const notes = createHandNotes({
    signal,
    onMove: (seq) => (location.hash = `#/replay/${game}/${seq}/review`),
    onReview() {},
  });
  notes.draw(withOwnSeat(await api.get(`/games/${game}`, { signal })));
  notes.review(1);
  return notes.element;
}

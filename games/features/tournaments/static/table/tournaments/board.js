// How a board went: in the middle of the table as it ends, and on a page of its own.

import { fill, h, redraw } from "../draw/dom.js";
import { endingOf, signed } from "../draw/words.js";
import { createHandNotes } from "../history/hand-notes.js";
import { createPlayerTable } from "../people/player-table.js";
import { report } from "../shell/notices.js";
import { isMe, withOwnSeat } from "../shell/own-seat.js";
import { poll } from "../shell/poll.js";
import { api } from "../shell/session.js";
import { heading, labelled, note, panel, select } from "../shell/widgets.js";
import { scoreChart } from "./chart.js";
import { playButton, titleOf } from "./entry.js";

const UNPLAYED = "Nobody finished this deal.";
const link = (href, text) => h("a", { class: "button", href, "data-key": href }, text);
const parLink = ({ par_game: game }) => game && link(`#/replay/${game}`, "How the expert played it");

/** A tie is half. */
const beaten = ({ matchpoints, top }) => `${matchpoints / 2} of ${top / 2}`;

function verdict({ you, par, scores }, { status }) {
  if (par === null && status !== "open") return you || scores.length ? null : note(UNPLAYED);
  if (par === null) return note("The expert bot is still playing this hand in your seat.");
  if (!you) return null;
  const margin = you.score - par;
  const against = margin ? `${Math.abs(margin)} ${margin > 0 ? "above" : "below"}` : "Level with";
  return h("p", null, `${against} the expert bot. Scores beaten: ${beaten(you)}.`);
}

/** Give `show` the board's results, and again until they have a par. */
async function followResults(path, show, signal) {
  let results;
  const oneRow = `${path}${path.includes("?") ? "&" : "?"}limit=1`;
  const load = async () => show((results = await api.get(oneRow, { signal })));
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
      fill(found, scoreChart(results), verdict(results, tournament));
      const review = link(`#/board/${id}/${board}`, "Review");
      redraw(ways, [results.par_game], () => [next, review, parLink(results)]);
    };
    await followResults(`/tournaments/${id}/boards/${board}`, show, signal);
  }

  load().catch(report);
  const title = `Board ${board}: ${finished ? signed(score) : "not finished"}`;
  return h(
    "div",
    { class: "stack board-end" },
    h("h2", { tabindex: -1, "data-first": true }, title),
    !finished && h("p", null, endingOf(view.end_reason)),
    found,
    ways,
  );
}

export async function boardScreen(root, { id, details: [number, set], signal }) {
  if (!/^\d+$/.test(number + (set ?? ""))) throw new Error("There is no such page.");
  const path = `/tournaments/${id}/boards/${number}${set ? `?set=${set}` : ""}`;
  const tournament = await api.get(`/tournaments/${id}`, { signal });
  const [found, play] = [h("div", { class: "stack" }), playButton(tournament)];
  const replay = ({ player, game }) =>
    (tournament.status === "closed" || isMe(player)) &&
    h("a", { href: `#/replay/${game}` }, "Replay");
  const field = createPlayerTable(path, {
    signal,
    name: "Results",
    columns: ["Score", "Scores beaten", "Game"],
    cells: (row) => [signed(row.score), beaten(row), replay(row)],
    none: "Nobody ranked has finished this deal.",
  });
  let own;
  const show = (results) => {
    const ways = h("div", { class: "row" }, play, parLink(results));
    redraw(found, results, () => [
      dealMenu(tournament, number, results.set),
      scoreChart(results),
      verdict(results, tournament),
      ways,
    ]);
    own = results.you;
    return field.refresh();
  };
  await followResults(path, show, signal);
  const back = h("a", { href: `#/tournament/${id}` }, h("bdi", null, titleOf(tournament)));
  fill(
    root,
    h("div", { class: "row title" }, heading(`Board ${Number(number)}`), back),
    h("div", { class: "columns" }, panel("Scores", found), panel("Results", field.element)),
    own && (await reviewOf(own.game, signal)),
  );
}

/** After the close, every deal of a board is open to all. */
function dealMenu({ id, status, sets }, number, shown) {
  if (status !== "closed" || (sets === 1 && shown === 1)) return null;
  const ranked = Array.from({ length: sets }, (_, at) => [at + 1, `Deal ${at + 1} of ${sets}`]);
  const onchange = ({ target }) => (location.hash = `#/board/${id}/${number}/${target.value}`);
  return labelled("Deal", select([...ranked, [0, "The guests' deal"]], shown, { onchange }));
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

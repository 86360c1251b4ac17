// A tournament's page: your boards, and the standings.

import { fill, h, redraw } from "../draw/dom.js";
import { rulesSentence } from "../draw/table-rules.js";
import { signed } from "../draw/words.js";
import { poll } from "../shell/poll.js";
import { api } from "../shell/session.js";
import { heading, note, panel } from "../shell/widgets.js";
import { againstPar, percentOf, playButton, standingNote, termsOf, titleOf } from "./entry.js";
import { createPlayerTable } from "./player-table.js";

const SCORING =
  "On each board you get 2 matchpoints for each entrant you beat, and 1 for each you tie. " +
  "Par, the expert's score in your seat, counts as an entrant. " +
  "Others' figures show once you have no boards left.";
const OUTCOMES = { playing: "In play", left: "Left", stopped: "Not finished" };

export async function tournamentScreen(root, { id, signal }) {
  const path = `/tournaments/${id}`;
  const own = h("div", { class: "stack" });
  const standings = createPlayerTable(`${path}/standings`, {
    signal,
    name: "Standings",
    columns: ["Boards", "Percent", "Against par"],
    cells: (row) => [row.played, percentOf(row), againstPar(row)],
    none: "No registered player has entered.",
  });
  let tournament;

  async function refresh() {
    [tournament] = await Promise.all([api.get(path, { signal }), standings.refresh()]);
    redraw(own, tournament, () => [
      note(termsOf(tournament)),
      standingNote(tournament),
      h("div", { class: "row" }, playButton(tournament)),
      h("ol", { class: "rows" }, tournament.commitments.map((_, at) => boardRow(tournament, at))),
    ]);
  }

  await refresh();
  poll(async () => tournament.status !== "closed" && refresh(), { signal });
  const back = tournament.club
    ? h("a", { href: `#/club/${tournament.club}` }, "The club")
    : h("a", { href: "#/tournaments" }, "Past days");
  fill(
    root,
    h("div", { class: "row title" }, heading(h("bdi", null, titleOf(tournament))), back),
    h("div", { class: "columns" }, panel("Boards", own), panel("Standings", standings.element)),
    panel("Rules", note(SCORING), note(rulesSentence(tournament.rules, "duplicate"))),
  );
}

function boardRow({ id, status, your_boards: own }, index) {
  const { outcome, score } = own[index] ?? {};
  const parts = [
    h("span", { class: "board-name" }, `Board ${index + 1}`),
    outcome === "finished" ? h("b", null, signed(score)) : h("small", null, OUTCOMES[outcome]),
  ];
  if (outcome !== "finished" && status !== "closed") return h("li", null, parts);
  const href = `#/board/${id}/${index + 1}`;
  return h("li", null, h("a", { href, "data-key": href }, parts, h("u", null, "Results")));
}

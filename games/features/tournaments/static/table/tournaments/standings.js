// A tournament's page: your boards, and the standings.

import { fill, h, redraw } from "../draw/dom.js";
import { rulesSentence } from "../draw/table-rules.js";
import { signed } from "../draw/words.js";
import { createPlayerTable } from "../people/player-table.js";
import { poll } from "../shell/poll.js";
import { api } from "../shell/session.js";
import { heading, note, panel } from "../shell/widgets.js";
import {
  againstPar,
  closingNote,
  percentOf,
  playButton,
  standingNote,
  termsOf,
  titleOf,
} from "./entry.js";
import { createOrganiser } from "./organising.js";

const SCORING =
  "A board is one hand, which others play with the same cards. " +
  "You are ranked by the share of their scores that you beat, and a tie counts as half. " +
  "The expert bot plays your seat too, and counts as one of them. " +
  "Others' figures show once you have no ranked boards left. " +
  "A board begun before the close has ten minutes more.";
const OUTCOMES = { playing: "In play", left: "Left", stopped: "Not finished" };

export async function tournamentScreen(root, { id, signal, fail }) {
  const path = `/tournaments/${id}`;
  const [own, title, rules] = [h("div", { class: "stack" }), h("bdi"), note()];
  const standings = createPlayerTable(`${path}/standings`, {
    signal,
    name: "Standings",
    columns: ["Boards", "Scores beaten", "Points on the expert"],
    cells: (row) => [row.played, percentOf(row), againstPar(row)],
    none: "Nobody is ranked.",
  });
  let tournament, organiser;

  async function refresh() {
    [tournament] = await Promise.all([api.get(path, { signal }), standings.refresh()]);
    const closing = closingNote(tournament);
    const boards = Array.from({ length: tournament.boards }, (_, at) => boardRow(tournament, at));
    redraw(own, [tournament, Boolean(closing)], () => [
      note(termsOf(tournament)),
      closing,
      standingNote(tournament),
      h("div", { class: "row" }, playButton(tournament)),
      h("ol", { class: "rows" }, boards),
    ]);
    redraw(title, [tournament.name], () => titleOf(tournament));
    redraw(rules, tournament.rules, () => rulesSentence(tournament.rules, true));
    organiser?.draw(tournament);
  }

  await refresh();
  organiser = await createOrganiser(tournament, { signal, onChange: refresh });
  organiser?.draw(tournament);
  const gone = () => fail(new Error("This tournament was deleted, or you are out of its club."));
  const onError = (error) => error.status === 404 && gone();
  poll(async () => tournament.status !== "closed" && refresh(), { signal, onError });
  const back = tournament.club
    ? h("a", { href: `#/club/${tournament.club}` }, "The club")
    : h("a", { href: "#/tournaments" }, "Past days");
  fill(
    root,
    h("div", { class: "row title" }, heading(title), back),
    h("div", { class: "columns" }, panel("Boards", own), panel("Standings", standings.element)),
    panel("Rules", note(SCORING), rules),
    organiser?.element,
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

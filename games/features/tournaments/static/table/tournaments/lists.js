// Lists of tournaments: the past days, and a club's own.

import { fill, h } from "../draw/dom.js";
import { capital } from "../draw/words.js";
import { createPagedList } from "../shell/paged-list.js";
import { api } from "../shell/session.js";
import { heading, linkList, note, panel } from "../shell/widgets.js";
import { percentOf, termsOf, titleOf } from "./entry.js";
import { tournamentMaker } from "./organising.js";

function createList(path, signal, none) {
  const draw = (rows) => linkList(rows.map(tournamentRow));
  return createPagedList(path, { signal, draw, none });
}

function tournamentRow(tournament) {
  const { id, status, you, ranked } = tournament;
  const rank = you?.rank && `${you.rank} of ${ranked} · `;
  return {
    href: `#/tournament/${id}`,
    badge: [capital(status), status === "open"],
    title: h("bdi", null, titleOf(tournament)),
    terms: termsOf(tournament),
    figure: you && status !== "cancelled" && [rank, percentOf(you)],
  };
}

export async function tournamentsScreen(root, { signal }) {
  const list = createList("/tournaments?limit=20", signal);
  await list.refresh();
  fill(root, heading("Tournaments"), panel("The dailies, and your clubs' own", list.element));
}

/** The panel of a club's page. `refresh(club)` keeps it up to date. */
export function createClubTournaments(id, presets, { signal }) {
  const none = note("None yet. A tournament compares players on the same deals, in their own time.");
  const list = createList(`/tournaments?club=${id}&limit=5`, signal, none);
  const maker = tournamentMaker(id, presets);
  return {
    element: panel("Tournaments", list.element, maker),
    refresh(club) {
      maker.hidden = club.role === "member";
      return list.refresh();
    },
  };
}

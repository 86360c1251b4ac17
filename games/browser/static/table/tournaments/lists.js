// Lists of tournaments: the past days, and a club's own with the form that makes one.

import { fill, h } from "../draw/dom.js";
import { capital } from "../draw/words.js";
import { createPagedList } from "../shell/paged-list.js";
import { api } from "../shell/session.js";
import { field, form, heading, labelled, note, panel, select } from "../shell/widgets.js";
import { percentOf, termsOf, titleOf } from "./entry.js";

const WEEK_MS = 7 * 24 * 3600 * 1000;

function createList(path, signal, none) {
  const draw = (rows) => h("ul", { class: "rows" }, rows.map(tournamentRow));
  return createPagedList(path, { signal, draw, none });
}

function tournamentRow(tournament) {
  const { id, status, you, ranked } = tournament;
  const href = `#/tournament/${id}`;
  const link = h(
    "a",
    { href, "data-key": href },
    h("span", { class: `badge ${status === "open" ? "good" : ""}` }, capital(status)),
    h(
      "span",
      { class: "grow" },
      h("strong", null, h("bdi", null, titleOf(tournament))),
      h("small", null, termsOf(tournament)),
    ),
    you && h("b", null, you.rank && `${you.rank} of ${ranked} · `, percentOf(you)),
  );
  return h("li", null, link);
}

export async function tournamentsScreen(root, { signal }) {
  const list = createList("/tournaments?limit=20", signal);
  await list.refresh();
  fill(root, heading("Tournaments"), panel("The dailies, and your clubs' own", list.element));
}

/** The panel of a club's page. `refresh(club)` keeps it up to date. */
export function createClubTournaments(id, presets, { signal }) {
  const none = note("None yet. In a tournament all play the same deals, in their own time.");
  const list = createList(`/tournaments?club=${id}&limit=5`, signal, none);
  const summary = h("summary", null, "New tournament");
  const maker = h("details", null, summary, newTournament(id, presets));
  return {
    element: panel("Tournaments", list.element, h("div", { class: "options" }, maker)),
    refresh(club) {
      maker.hidden = club.role === "member";
      return list.refresh();
    },
  };
}

function newTournament(club, presets) {
  const rules = presets.map(({ id, name }) => [id, name]);
  const time = { type: "datetime-local", max: "9999-01-01T00:00" };
  const fields = h(
    "div",
    { class: "fields" },
    field("Name", "name", { maxlength: 64 }),
    field("Boards", "boards", { type: "number", min: 1, max: 24, value: 6 }),
    labelled("Rules of the boards", select(rules, "standard", { name: "preset" })),
    field("Opens, if not now", "opens_at", { ...time, required: false }),
    field("Closes", "closes_at", { ...time, value: localTime(Date.now() + WEEK_MS) }),
  );
  return form("Make tournament", fields, async (typed) => {
    const made = await api.create("/tournaments", {
      ...typed,
      club,
      boards: Number(typed.boards),
      // The fields are in this device's time zone, which only the browser knows.
      opens_at: typed.opens_at ? new Date(typed.opens_at).toISOString() : null,
      closes_at: new Date(typed.closes_at).toISOString(),
    });
    location.hash = `#/tournament/${made.id}`;
  });
}

/** As a `datetime-local` field holds it. */
function localTime(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

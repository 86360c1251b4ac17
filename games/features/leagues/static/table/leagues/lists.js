// Lists of leagues: a club's, and those that the player is in.

import { h, redraw } from "../draw/dom.js";
import { report } from "../shell/notices.js";
import { createPagedList } from "../shell/paged-list.js";
import { api, session } from "../shell/session.js";
import { folded, linkList, note, panel } from "../shell/widgets.js";
import { leagueForm } from "./options.js";
import { STATUSES, isMine, progressOf } from "./words.js";

const summarize = (league) => ({
  href: `#/league/${league.id}`,
  badge: [STATUSES[league.status], ["entering", "playing"].includes(league.status)],
  name: league.name,
  terms: progressOf(league),
});
const draw = (rows) => linkList(rows.map((row) => ({ ...row, title: h("bdi", null, row.name) })));

/** The panel of a club's page. `refresh(club)` keeps it up to date. */
export function createClubLeagues(club, presets, { signal }) {
  const none = note("None yet. In a league, fixed pairs play each other for an evening or a season.");
  const list = createPagedList(`/leagues?club=${club}&limit=5`, { signal, summarize, draw, none });
  const maker = folded("New league", () =>
    leagueForm("Make league", null, presets, async (asked) => {
      const made = await api.create("/leagues", { ...asked, club });
      location.hash = `#/league/${made.id}`;
    }),
  );
  return {
    element: panel("Leagues", list.element, maker),
    refresh({ role }) {
      maker.hidden = role === "member";
      return list.refresh();
    },
  };
}

/** On the start page: those that take entries, and those that the player is playing in. */
export function yourLeagues({ signal }) {
  if (!session.player) return null;
  const list = h("div");
  const element = panel("Leagues", list);
  element.hidden = true;
  api.page("/leagues?status=entering,playing&limit=10", { signal }).then(({ results }) => {
    const theirs = results.filter(({ status, pairs }) => status === "entering" || pairs.some(isMine));
    element.hidden = !theirs.length;
    redraw(list, theirs, () => draw(theirs.map(summarize)));
  }, report);
  return element;
}

// A club's leaderboard, for all time or for a season.

import { h, redraw } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { dataTable, figures, labelled, note, panel, select } from "../shell/widgets.js";

const SEASONS = [
  ["all", "All time"],
  ["month", "This month"],
  ["last month", "Last month"],
  ["year", "This year"],
  ["last year", "Last year"],
  ["dates", "Choose dates"],
];

export function createLeaderboard(path, { signal }) {
  const onchange = () => refresh().catch(report);
  const season = select(SEASONS, "all", { onchange });
  const day = () => h("input", { type: "date", max: "9998-12-31", onchange });
  const [first, last] = [day(), day()];
  const dates = h("div", { class: "row" }, labelled("First day", first), labelled("Last day", last));
  const people = h("input", { type: "checkbox", role: "switch", id: "people-only", onchange });
  const toggle = h("div", { class: "toggle" }, people, h("label", { for: people.id }, "Four people only"));
  const rows = h("div");
  let asked = 0;

  /** Its first moment and the one after its last, in this device's time zone. */
  function span() {
    const [year, month] = [new Date().getFullYear(), new Date().getMonth()];
    const midnight = (input, later = 0) => {
      const [y, m, d] = input.value.split("-").map(Number);
      return input.value && input.validity.valid ? new Date(y, m - 1, d + later) : null;
    };
    const spans = {
      month: [new Date(year, month)],
      "last month": [new Date(year, month - 1), new Date(year, month)],
      year: [new Date(year, 0)],
      "last year": [new Date(year - 1, 0), new Date(year, 0)],
      dates: [midnight(first), midnight(last, 1)],
    };
    return spans[season.value] ?? [];
  }

  async function refresh() {
    const question = (asked += 1);
    const [from, to] = span();
    dates.hidden = season.value !== "dates";
    if (from && to && to <= from) {
      return redraw(rows, "backwards", () => note("The last day is before the first."));
    }
    const query = { from: from?.toISOString(), to: to?.toISOString(), people_only: people.checked || null };
    const standings = await api.all(`${path}/leaderboard`, { signal, query });
    const filtered = Object.values(query).some(Boolean);
    if (question === asked) redraw(rows, [standings, filtered], () => table(standings, filtered));
  }

  const choices = h("div", { class: "row season" }, labelled("Season", season), toggle);
  return { element: panel("Leaderboard", choices, dates, rows), refresh };
}

function table(standings, filtered) {
  if (!standings.length) {
    return note(filtered ? "No finished game fits." : "The first finished game starts the leaderboard.");
  }
  const players = standings.map(({ player }) => player);
  const link = (player) => h("a", { href: `#/player/${player.id}` }, nameAmong(player, players));
  const row = (stats) => [link(stats.player), ...figures(stats).map(([, value]) => value)];
  const columns = ["Player", ...figures().map(([label]) => label)];
  return h("div", { class: "wide" }, dataTable("Leaderboard", columns, standings.map(row)));
}

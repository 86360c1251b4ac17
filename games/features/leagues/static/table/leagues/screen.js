// A league on one screen, for its players, its organisers, and a television across the room.

import { button, fill, h, redraw } from "../draw/dom.js";
import { rulesSentence } from "../draw/table-rules.js";
import { listOf, signed, turnClock } from "../draw/words.js";
import { attempt } from "../shell/notices.js";
import { sitDown } from "../shell/other-tables.js";
import { isMe } from "../shell/own-seat.js";
import { poll } from "../shell/poll.js";
import { loadPresets } from "../shell/presets.js";
import { api } from "../shell/session.js";
import { dataTable, heading, note, panel } from "../shell/widgets.js";
import { bracket, matchGrid } from "./matches.js";
import { createOrganiser } from "./organiser.js";
import { createPairs } from "./pairs.js";
import { fitToScreen, televised } from "./television.js";
import { STATUSES, isMine, progressOf, roundName, withNames } from "./words.js";

export async function leagueScreen(root, { id, details: [mode], signal, fail }) {
  const path = `/leagues/${id}`;
  const [name, summary, call, body] = [h("bdi"), h("p"), h("div", { class: "stack" }), h("div", { class: "stack" })];
  const pairs = createPairs(path, { onChange: refresh });
  const organiser = createOrganiser(path, await loadPresets({ signal }), { onChange: refresh });
  const [terms, clubLink] = [note(), h("a", null, "The club")];
  const onTelevision = mode === "big";
  let asked = 0;

  async function refresh() {
    const question = (asked += 1);
    const found = await api.get(path, { signal });
    const [club, members, standings] = await Promise.all([
      api.get(`/clubs/${found.club}`, { signal }),
      onTelevision ? [] : api.all(`/clubs/${found.club}/members?limit=200`, { signal }),
      isRanked(found) ? api.all(`${path}/standings?limit=200`, { signal }) : [],
    ]);
    // A slow poll must not undo what a later action has drawn.
    if (question !== asked) return;
    const [league, organising] = [withNames(found), club.role !== "member" && !onTelevision];
    redraw(name, [league.name], () => league.name);
    redraw(summary, [found, standings], () => summaryOf(league, standings));
    if (onTelevision) {
      redraw(body, [found, standings], () => televised(league, standingsTable(league, standings)));
      return fitToScreen(root);
    }
    clubLink.href = `#/club/${club.id}`;
    terms.textContent = `${turnClock(league.turn_seconds)} · ${rulesSentence(league.rules)}`;
    redraw(call, [ownTable(league)], () => callToTable(ownTable(league)));
    const onRule = organising && league.status !== "cancelled" && organiser.rule;
    keepingPlace(body, () =>
      redraw(body, [found, standings, organising], () => results(league, standings, onRule)),
    );
    organiser.draw(league, organising);
    pairs.draw(league, { members: members.map(({ player }) => player), organising });
  }

  await refresh();
  const gone = () => fail(new Error("You are no longer a member of this league's club."));
  poll(refresh, { signal, onError: (error) => error.status === 404 && gone() });
  if (onTelevision) {
    root.classList.add("television");
    const back = h("a", { href: `#/league/${id}` }, "Leave the big screen");
    fill(root, h("div", { class: "row title" }, heading(name), summary, back), body);
    addEventListener("resize", () => fitToScreen(root), { signal });
    return fitToScreen(root);
  }
  const big = h("a", { href: `#/league/${id}/big` }, "Big screen");
  const title = h("div", { class: "row title" }, heading(name), clubLink, big);
  fill(root, title, summary, call, organiser.element, body, pairs.element, terms);
  // On a phone the bracket is wider than the page, and opens at the round in play.
  const scroller = body.querySelector(".bracket")?.parentElement;
  const current = [...body.querySelectorAll(".bracket > section")].findLast((each) => each.querySelector("[role=group]"));
  if (scroller) scroller.scrollLeft = current.offsetLeft - scroller.offsetLeft - 40;
}

const isRanked = ({ format, status, schedule }) =>
  schedule.length > 0 && (format !== "knockout" || status === "finished");

function summaryOf(league, standings) {
  const { status } = league;
  const best = standings.filter(({ rank }) => rank === 1).map(({ pair }) => league.pair(pair.id).title);
  const winners = status === "finished" && [best.length > 1 ? "Joint winners: " : "Winners: ", h("bdi", null, listOf(best))];
  const badge = h("span", { class: status === "cancelled" ? "badge" : "badge good" }, STATUSES[status]);
  return [badge, " ", progressOf(league), winners && h("strong", { class: "winners" }, winners)];
}

/** The game that the player's pair has open. */
function ownTable(league) {
  const isOwn = ({ pairs, table }) =>
    ["waiting", "active"].includes(table?.status) && pairs.map(league.pair).some(isMine);
  const match = league.schedule.at(-1)?.matches.find(isOwn);
  return match && { game: match.game, awaited: match.table.not_ready.some(isMe) };
}

function callToTable(own) {
  if (!own) return null;
  const way = own.awaited
    ? button("Take your seat", attempt(() => sitDown(own.game)), { class: "primary large" })
    : h("a", { class: "button primary large", href: `#/game/${own.game}` }, "Go to your table");
  return h("div", { class: "row" }, way);
}

function results(league, standings, onRule) {
  const { schedule, format } = league;
  if (!schedule.length) return null;
  const [latest, ...earlier] = schedule.toReversed();
  const knockout = format === "knockout";
  // A bracket shows the byes.
  const shown = ({ matches }) => matches.filter(({ pairs }) => pairs.length === 2 || !knockout);
  const past = (round) =>
    h("details", { "data-place": round.number }, h("summary", null, roundName(league, round.number)), matchGrid(shown(round), league));
  const scroller = { class: "wide", "data-place": "bracket", tabindex: 0, role: "group", "aria-label": "The bracket" };
  return [
    panel(`Tables: ${roundName(league, latest.number)}`, matchGrid(shown(latest), league, { onRule })),
    knockout
      ? panel("Bracket", h("div", scroller, bracket(league)))
      : panel("Standings", h("div", { class: "wide", "data-place": "standings" }, standingsTable(league, standings))),
    earlier.length > 0 && panel("Earlier rounds", h("div", null, earlier.map(past))),
  ];
}

function standingsTable(league, standings) {
  const swiss = league.format === "swiss";
  const row = ({ rank, pair: { id, status }, wins, losses, opponents_wins, point_difference }) => {
    const pair = league.pair(id);
    const remark = status === "withdrawn" ? " (withdrawn)" : isMine(pair) && " (you)";
    const who = [`${rank}. `, h("bdi", null, pair.title), remark];
    return [who, wins, losses, ...(swiss ? [opponents_wins] : []), signed(point_difference)];
  };
  const columns = ["Pair", "Wins", "Losses", ...(swiss ? ["Opponents' wins"] : []), "Points"];
  return dataTable("Standings", columns, standings.filter(({ pair }) => league.pair(pair.id)).map(row));
}

/** Scores change all night, and must not fold or scroll what the reader is looking at. */
function keepingPlace(element, draw) {
  const parts = () => [...element.querySelectorAll("[data-place]")];
  const before = new Map(parts().map(({ dataset, open, scrollLeft }) => [dataset.place, { open, scrollLeft }]));
  draw();
  for (const part of parts()) Object.assign(part, before.get(part.dataset.place));
}

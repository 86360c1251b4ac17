// The score sheet. Every number comes from the server; this only says where each came from.

import { h, redraw } from "./dom.js";
import { TEAMS, bidName, count, seatName, signed, teamName } from "./words.js";

const teams = Object.keys(TEAMS);

export function createScores() {
  const table = h("table", { class: "scores" });
  const scrollable = { role: "region", "aria-label": "Score sheet", tabindex: 0 };
  const element = h("div", { class: "sheet", ...scrollable }, table);

  function draw(view) {
    const names = Object.values(view.seats).map((seat) => seat.player);
    redraw(table, [view.scoresheet, names, view.you?.seat], () => {
      queueMicrotask(() => element.scrollTo(0, element.scrollHeight));
      return sheet(view);
    });
  }
  return { element, draw };
}

function sheet(view) {
  const row = (heading, cell) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, heading),
      teams.map((team) => h("td", null, cell(team))),
    );
  const columns = ["Hand", ...teams.map((team) => teamName(view, team))];
  const hands = view.scoresheet.map((hand) =>
    row(hand.hand_number, (team) => handCell(view, hand, team)),
  );
  const blank = `First to ${view.rules.target_score}. No hand is scored yet.`;
  return [
    h("caption", null, "Scores"),
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        columns.map((name) => h("th", { scope: "col" }, name)),
      ),
    ),
    h("tbody", null, hands.length ? hands : h("tr", null, h("td", { colspan: 3 }, part(blank)))),
    h(
      "tfoot",
      null,
      row("Total", (team) => h("b", null, view.teams[team].score)),
      row("Bags", (team) => view.teams[team].bags),
    ),
  ];
}

function handCell(view, hand, team) {
  const scored = hand.teams[team];
  const total = (of) => TEAMS[team].reduce((sum, seat) => sum + of(seat), 0);
  const bid = total((seat) => hand.bids[seat].tricks);
  // A nil bidder's tricks have a line of their own.
  const took = total((seat) => (hand.bids[seat].tricks ? hand.tricks_won[seat] : 0));
  const nils = TEAMS[team]
    .filter((seat) => hand.bids[seat].tricks === 0)
    .map((seat) => {
      const result = hand.tricks_won[seat] ? "failed" : "made";
      return `${seatName(view, seat)} ${result} ${bidName(hand.bids[seat])}`;
    });
  return [
    h("b", null, signed(scored.points)),
    part(`Bid ${bid}, took ${took}`, scored.contract_points),
    nils.length > 0 && part(nils.join(", "), scored.nil_points),
    scored.bag_points !== 0 && part(count(scored.bag_points, "bag"), scored.bag_points),
    scored.bag_penalty !== 0 && part("Penalty for ten bags", scored.bag_penalty),
  ];
}

function part(reason, points) {
  const amount = points !== undefined && h("span", { class: points < 0 && "loss" }, signed(points));
  return h("span", { class: "part" }, " ", h("span", null, reason), " ", amount);
}

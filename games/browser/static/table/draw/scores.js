// The score sheet. The server does the scoring; this only says where the points came from.

import { h, redraw, tableHead, tableRow } from "./dom.js";
import { TEAMS, bidName, boardName, count, isOneHand, nearSeat, seatName, signed, teamName, teamsFrom } from "./words.js";

export function createScores() {
  const table = h("table", { class: "scores" });
  const scrollable = { role: "region", "aria-label": "Score sheet", tabindex: 0 };
  const element = h("div", { class: "sheet", ...scrollable }, table);

  function draw(view) {
    const names = Object.values(view.seats).map((seat) => seat.player);
    redraw(table, [view.scoresheet, names, view.you?.seat, view.facing], () => {
      queueMicrotask(() => element.scrollTo(0, element.scrollHeight));
      return sheet(view);
    });
  }
  return { element, draw };
}

function sheet(view) {
  const teams = teamsFrom(nearSeat(view));
  const row = (heading, cell) => tableRow([heading, ...teams.map(cell)]);
  const columns = ["Hand", ...teams.map((team) => teamName(view, team))];
  const hands = view.scoresheet.map((hand) =>
    row(hand.hand_number, (team) => handCell(view, hand, team)),
  );
  return [
    h("caption", null, "Scores"),
    tableHead(columns),
    h("tbody", null, hands.length ? hands : h("tr", null, h("td", { colspan: 3 }, part(aimOf(view))))),
    h(
      "tfoot",
      null,
      row("Total", (team) => h("b", null, view.teams[team].score)),
      row("Bags", (team) => view.teams[team].bags),
    ),
  ];
}

function aimOf(view) {
  const { max_hands: most, target_score: target } = view.rules;
  if (view.tournament) return `${boardName(view)}: one hand, for as many more points than East–West as you can.`;
  if (isOneHand(view) || most === 1) return "One hand, and the higher score wins.";
  return `First to ${target}${most ? `, or the higher score after ${most} hands` : ""}. No hand is scored yet.`;
}

function handCell(view, hand, team) {
  const scored = hand.teams[team];
  const isNil = (seat) => hand.bids[seat].tricks === 0;
  const [nils, bidders] = [TEAMS[team].filter(isNil), TEAMS[team].filter((seat) => !isNil(seat))];
  const total = (of) => bidders.reduce((sum, seat) => sum + of(seat), 0);
  const bid = total((seat) => hand.bids[seat].tricks);
  const took = total((seat) => hand.tricks_won[seat]);
  const helped = took < bid && scored.contract_points > 0 ? ", and the Nil helped" : "";
  // The server gives the sum for a team's nils.
  const nilLine = (seat) =>
    part(
      `${seatName(view, seat)}: ${bidName(hand.bids[seat])}, took ${hand.tricks_won[seat]}`,
      nils.length === 1 ? scored.nil_points : undefined,
    );
  const { bag_limit: limit } = view.rules;
  const penalty = `Penalty for ${limit === 1 ? "each bag" : count(limit, "bag")}`;
  return [
    h("b", null, signed(scored.points)),
    bid > 0 && part(`Bid ${bid}, took ${took}${helped}`, scored.contract_points),
    nils.map(nilLine),
    nils.length > 1 && part("Both nils", scored.nil_points),
    scored.bag_points !== 0 && part(count(scored.bag_points, "bag"), scored.bag_points),
    scored.bag_penalty !== 0 && part(penalty, scored.bag_penalty),
  ];
}

function part(reason, points) {
  const amount = points !== undefined && h("span", { class: points < 0 && "loss" }, signed(points));
  return h("span", { class: "part" }, " ", h("span", null, reason), " ", amount);
}

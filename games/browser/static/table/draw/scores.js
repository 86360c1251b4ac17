// The score sheet. The server does the scoring; this only says where the points came from.

import { h, redraw } from "./dom.js";
import { TEAMS, bidName, contractOf, count, seatName, signed, teamName } from "./words.js";

const teams = Object.keys(TEAMS);
/** Only for a team with two nils, as the server gives their sum. */
const nilValue = ({ blind }) => (blind ? 200 : 100);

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
  const of = (facts) => (seat) => facts[seat];
  const { bid, took } = contractOf(team, of(hand.bids), of(hand.tricks_won));
  const nils = TEAMS[team].filter((seat) => hand.bids[seat].tricks === 0);
  const nilLine = (seat) => {
    const [nil, tricks] = [hand.bids[seat], hand.tricks_won[seat]];
    const points = nils.length === 1 ? scored.nil_points : nilValue(nil) * (tricks ? -1 : 1);
    return part(`${seatName(view, seat)}: ${bidName(nil)}, took ${tricks}`, points);
  };
  return [
    h("b", null, signed(scored.points)),
    bid > 0 && part(`Bid ${bid}, took ${took}`, scored.contract_points),
    nils.map(nilLine),
    scored.bag_points !== 0 && part(count(scored.bag_points, "bag"), scored.bag_points),
    scored.bag_penalty !== 0 && part("Penalty for ten bags", scored.bag_penalty),
  ];
}

function part(reason, points) {
  const amount = points !== undefined && h("span", { class: points < 0 && "loss" }, signed(points));
  return h("span", { class: "part" }, " ", h("span", null, reason), " ", amount);
}

// Trying a move again: Play from here, Undo, and how the hand came out beside the first time.

import { button, fill, h } from "../draw/dom.js";
import { isMove, nearSeat, signed, teamName, teamsFrom, TEAMS } from "../draw/words.js";
import { attempt, notify, report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { dataTable } from "../shell/widgets.js";

/** Enough to reach back past a claim of a whole hand. */
const EVENTS_BACK = 100;

const retry = async (game, turn) => `#/game/${(await api.create(`/games/${game}/retry`, { turn })).id}`;

export function playFromHere(view, { turn }) {
  const play = attempt(async () => (location.hash = await retry(view.id, turn)));
  return button("Play from here", play, { class: "from-here" });
}

/** Takes back the player's last move, in a new game that replaces this one. */
async function undo({ id, version, practice }) {
  const query = { after: Math.max(0, version - EVENTS_BACK), limit: EVENTS_BACK };
  const { results } = await api.get(`/games/${id}/events`, { query });
  const own = (event) => event.type === "claimed" || (isMove(event) && event.data.by !== "claim");
  const last = results.findLast((event) => own(event) && event.data.seat === practice.seat);
  if (!last) return notify("You have made no move to take back.");
  location.replace(await retry(id, last.data.turn));
}

/** Beside the prompt, in a practice game. */
export function createUndo() {
  let view;
  const element = button("Undo", attempt(() => undo(view)));
  function draw(latest) {
    view = latest;
    element.hidden = !view.practice || !view.you || view.seats[view.you.seat].away;
    element.disabled = !element.hidden && !view.seats[view.you.seat].bid && !view.scoresheet.length;
  }
  return { element, draw };
}

/** Stands in for the usual end of a game, when that is a retry's. */
export function retryEnd(view, signal) {
  const [origin, [now]] = [view.practice?.retry_of, view.scoresheet];
  if (!origin || !now) return null;
  const [ours, theirs] = teamsFrom(nearSeat(view));
  const lead = (row) => row.teams[ours].points - row.teams[theirs].points;
  const tricks = (row, team) => TEAMS[team].reduce((sum, seat) => sum + row.tricks_won[seat], 0);
  const cell = (row, team) => `${signed(row.teams[team].points)} (${tricks(row, team)})`;
  const line = (name, row) => [name, cell(row, ours), cell(row, theirs)];
  const title = h("h2", { tabindex: -1, "data-first": true }, "The hand is over");
  const place = h("div");

  function show(first) {
    const gain = lead(now) - lead(first);
    const change = `${Math.abs(gain)} ${gain > 0 ? "better" : "worse"} than before`;
    fill(title, gain ? change : "The same as before");
    const columns = ["Points (tricks)", teamName(view, ours), teamName(view, theirs)];
    fill(place, dataTable("Both times", columns, [line("First time", first), line("This time", now)]));
  }
  api.get(`/games/${origin.game}`, { signal }).then(({ scoresheet }) => show(scoresheet[origin.hand_number - 1]), report);
  const dealt = `#/replay/${origin.game}`;
  const ways = [button("Undo", attempt(() => undo(view))), h("a", { class: "button", href: dealt }, "Back to the game")];
  return h("div", { class: "stack retry-end" }, title, place, h("div", { class: "row" }, ways));
}

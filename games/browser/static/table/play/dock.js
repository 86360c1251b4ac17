// The panel in the middle of the table, for whatever needs deciding besides a card to play.

import { button, h, redraw } from "../draw/dom.js";
import { TEAMS, endingOf, handResult, outcome, teamName } from "../draw/words.js";
import { session } from "../shell/session.js";
import { biddingPanel, updateBids } from "./bidding.js";
import { isMyTurn } from "./prompt.js";
import { waitingPanel } from "./waiting.js";

const LAST_EVENTS = ["game_finished", "game_abandoned"];

export function createDock({ signal, passing, onLook, onBid, onRematch }) {
  const element = h("div", { class: "dock" });
  const why = h("span");

  function draw(view, { sent, hint, events }) {
    const { status, phase, you } = view;
    if (status === "waiting") {
      redraw(element, [status, view.invite?.id], () => waitingPanel(view, signal));
    } else if (status !== "active") {
      redraw(element, [status], () => endPanel(view, why, onRematch));
      // The reason is in no view, and after a reload its event comes a moment later.
      const reason = events.findLast(({ type }) => LAST_EVENTS.includes(type))?.data.reason;
      redraw(why, [reason], () => endingOf(reason));
    } else if (phase === "bidding" && you && !view.seats[you.seat].bid) {
      redraw(element, [view.hand_number, !you.cards], () => [
        lastResult(view),
        biddingPanel(view, { onLook, onBid }),
      ]);
      updateBids(element, you, { onTurn: isMyTurn(view) && !sent, hint });
    } else if (you?.pass_count) {
      redraw(element, [phase], () => passing.panel);
      passing.update(view, { sent });
    } else {
      redraw(element, [], () => null);
    }
  }
  return { element, draw };
}

function lastResult(view) {
  const row = view.scoresheet.at(-1);
  return row && h("p", { class: "result" }, handResult(row, view));
}

function endPanel(view, why, onRematch) {
  const played = Object.values(view.seats).some(({ player }) => player?.id === session.player?.id);
  const score = (team) => `${teamName(view, team)} ${view.teams[team].score}`;
  const scores = view.scoresheet.length > 0 && ` ${Object.keys(TEAMS).map(score).join(", ")}.`;
  return [
    h("h2", { tabindex: -1, "data-first": true }, outcome(view)),
    h("p", null, why, scores),
    h(
      "div",
      { class: "row" },
      played && button("Rematch", onRematch, { class: "primary" }),
      h("a", { class: "button", href: "#/" }, "New game"),
      h("a", { class: "button", href: `#/replay/${view.id}` }, "Watch the replay"),
    ),
  ];
}

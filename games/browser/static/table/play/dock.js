// The panel in the middle of the table, for whatever needs deciding besides a card to play.

import { button, h, redraw } from "../draw/dom.js";
import { endingOf, handResult, nearSeat, outcome, teamName, teamsFrom } from "../draw/words.js";
import { boardEnd } from "../tournaments/board.js";
import { biddingPanel, updateBids } from "./bidding.js";
import { isMyTurn } from "./prompt.js";
import { waitingPanel } from "./waiting.js";

export function createDock({ signal, passing, onLook, onBid, onRematch }) {
  const element = h("div", { class: "dock" });

  function draw(view, { sent, hint }) {
    const { status, phase, you } = view;
    if (status === "waiting") {
      redraw(element, [status, view.invite?.id], () => waitingPanel(view, signal));
    } else if (status !== "active") {
      redraw(element, [status], () =>
        view.tournament ? boardEnd(view, signal) : endPanel(view, onRematch),
      );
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

function ratingNews({ rating_changes: changes, sat, facing }) {
  if (!changes || !sat) return null;
  const change = changes[facing];
  if (!change) return " Your rating is unchanged.";
  return ` Your rating ${change > 0 ? "rose" : "fell"} by ${Math.abs(change)}.`;
}

function endPanel(view, onRematch) {
  const score = (team) => `${teamName(view, team)} ${view.teams[team].score}`;
  const teams = teamsFrom(nearSeat(view));
  const scores = view.scoresheet.length > 0 && ` ${teams.map(score).join(", ")}.`;
  return [
    h("h2", { tabindex: -1, "data-first": true }, outcome(view)),
    h("p", null, endingOf(view.end_reason), scores, h("b", null, ratingNews(view))),
    h(
      "div",
      { class: "row" },
      view.sat && button("Rematch", onRematch, { class: "primary" }),
      h("a", { class: "button", href: "#/" }, "New game"),
      h("a", { class: "button", href: `#/replay/${view.id}` }, "Watch the replay"),
    ),
  ];
}

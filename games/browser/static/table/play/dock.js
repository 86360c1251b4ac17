// The panel in the middle of the table, for whatever needs deciding that is not a card.

import { button, h, redraw } from "../draw/dom.js";
import { TEAMS, handResult, outcome, teamName } from "../draw/words.js";
import { session } from "../shell/session.js";
import { biddingPanel, updateBids } from "./bidding.js";
import { isMyTurn } from "./prompt.js";
import { waitingPanel } from "./waiting.js";

export function createDock({ signal, onLook, onBid, onRematch }) {
  const element = h("div", { class: "dock" });

  function draw(view, { sent, hint }) {
    const { status, phase, you } = view;
    if (status === "waiting") {
      redraw(element, [status, view.invite?.id], () => waitingPanel(view, signal));
    } else if (status !== "active") {
      redraw(element, [status], () => endPanel(view, onRematch));
    } else if (phase === "bidding" && you && !view.seats[you.seat].bid) {
      redraw(element, [view.hand_number, !you.cards], () => [
        lastResult(view),
        biddingPanel(view, { onLook, onBid }),
      ]);
      updateBids(element, { onTurn: isMyTurn(view) && !sent, hint });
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

function endPanel(view, onRematch) {
  const played = Object.values(view.seats).some(({ player }) => player?.id === session.player?.id);
  const score = (team) => `${teamName(view, team)} ${view.teams[team].score}`;
  return [
    h("h2", { tabindex: -1, "data-first": true }, outcome(view)),
    view.scoresheet.length > 0 && h("p", null, Object.keys(TEAMS).map(score).join(", ")),
    h(
      "div",
      { class: "row" },
      played && button("Rematch", onRematch, { class: "primary" }),
      h("a", { class: "button", href: `#/replay/${view.id}` }, "Watch the replay"),
    ),
  ];
}

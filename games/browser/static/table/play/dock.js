// The panel in the middle of the table, for whatever needs deciding besides a card to play.

import { button, h, redraw } from "../draw/dom.js";
import { endingOf, handResult, nearSeat, outcome, teamName, teamsFrom } from "../draw/words.js";
import { from } from "../shell/features.js";
import { biddingPanel, updateBids } from "./bidding.js";
import { nextLevel } from "./next-level.js";
import { isMyTurn } from "./prompt.js";
import { ratingOutcome, whyUnrated } from "./rating.js";
import { waitingPanel } from "./waiting.js";

export function createDock({ signal, passing, onLook, onBid, onRematch }) {
  const element = h("div", { class: "dock" });
  let wasActive = false;

  function draw(view, { sent, hint }) {
    const { status, phase, you } = view;
    if (wasActive && status !== "active") from("game over", view);
    wasActive = status === "active";
    if (status === "waiting") {
      redraw(element, [status, view.invite?.id], () => waitingPanel(view, signal));
    } else if (status !== "active") {
      redraw(element, [status], () => from("end panel", view, signal)[0] ?? endPanel(view, onRematch, signal));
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
  const words = row ? handResult(row, view) : whyUnrated(view);
  return words && h("p", { class: "result" }, words);
}

function endPanel(view, onRematch, signal) {
  const score = (team) => `${teamName(view, team)} ${view.teams[team].score}`;
  const teams = teamsFrom(nearSeat(view));
  const scores = view.scoresheet.length > 0 && ` ${teams.map(score).join(", ")}.`;
  const rating = view.sat && ratingOutcome(view, view.facing);
  // At a table, a rematch is for those who finished the game, if anyone did.
  const mayRematch = view.you || view.mode !== "table" || view.sitters.every(({ left }) => left);
  const [onward] = from("way on", view);
  return [
    h("h2", { tabindex: -1, "data-first": true }, outcome(view)),
    h("p", null, endingOf(view.end_reason), scores, " ", h("b", null, rating)),
    h(
      "div",
      { class: "row" },
      onward ?? [
        view.sat && mayRematch && button("Rematch", onRematch, { class: "primary" }),
        h("a", { class: "button", href: "#/" }, "New game"),
      ],
      h("a", { class: "button", href: `#/replay/${view.id}` }, "Watch the replay"),
    ),
    nextLevel(view, signal),
  ];
}

// The choices before the first trick: to look or to bid blind, and then how many.

import { button, h } from "../draw/dom.js";
import { bidName } from "../draw/words.js";
import { arrowKeys, setUsable } from "./focus.js";

const BIDS = Array.from({ length: 14 }, (_, tricks) => ({ tricks, blind: false }));

/** Done in place, so that no button is swapped under a finger as the turn arrives. */
export function updateBids(panel, you, { onTurn, hint }) {
  for (const each of panel.querySelectorAll("[data-bid]")) {
    const { bid } = each.dataset;
    const legal = bid === "blind" ? you.can_bid_blind : you.legal_bids.includes(Number(bid));
    setUsable(each, onTurn && legal);
    each.classList.toggle("hinted", Boolean(hint?.bid) && bidName(hint.bid) === each.textContent);
  }
}

export function biddingPanel(view, { onLook, onBid }) {
  const bidButton = (bid) =>
    button(bidName(bid), () => onBid(bid), { "data-bid": bid.blind ? "blind" : bid.tricks });
  if (!view.you.cards) {
    const look = button("Look at cards", onLook, { class: "primary", "data-first": true });
    const blind = view.you.can_bid_blind && bidButton({ tricks: 0, blind: true });
    return [
      h("p", null, "Your cards are face down."),
      h("div", { class: "row", onkeydown: arrowKeys }, look, blind),
    ];
  }
  // The focus waits on the group, so that one Enter too many makes no bid.
  const named = { role: "group", "aria-label": "Your bid", tabindex: -1, "data-first": true };
  return [
    h("p", null, "Sure tricks: ", h("b", null, view.you.sure_tricks), " (an estimate)"),
    h("div", { class: "bids", onkeydown: arrowKeys, ...named }, BIDS.map(bidButton)),
  ];
}

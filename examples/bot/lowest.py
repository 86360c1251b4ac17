"""A program for the arena: it bids its aces and plays its lowest card, under the standard rules."""

import json
import sys
from typing import Any

RANKS = "23456789TJQKA"


def answer(position: dict[str, Any]) -> dict[str, Any]:
    cards, played = position["cards"], position["played"]
    if cards is None:
        return {}  # no Blind Nil: look, and be asked again
    if len(position["bids"]) < 4:
        return {"bid": {"tricks": max(1, sum(card[0] == "A" for card in cards))}}
    trick = played[len(played) // 4 * 4 :]
    following = [card for card in cards if trick and card[1] == trick[0][1]]
    # Spades come last, so one is never led too early.
    return {"card": min(following or cards, key=lambda c: (c[1] == "S", RANKS.index(c[0])))}


for line in sys.stdin:
    sys.stdout.write(json.dumps(answer(json.loads(line))) + "\n")
    sys.stdout.flush()

"""A seat's view as a written position, for a program that answers as `advise` does."""

import msgspec

from games.engine.events import Json
from games.engine.seats import clockwise_from, left_of
from games.engine.state import PlayedHand
from games.engine.view import SeatView

#: The latest rows that are sent, so that a long game's position stays a short line.
ROWS_SENT = 20


def write_position(view: SeatView) -> bytes:
    position = {
        "dealer": view.dealer,
        "seat": view.seat,
        "cards": view.cards,
        "bids": view.bids,
        "played": [play.card for play in view.played + view.trick],
        "passes": {each.seat: each.cards for each in view.passes},
        "rules": vars(view.rules),
        "scores": view.scores,
        "bags": view.bags,
        "hand_number": view.hand_number,
        "last_hand": view.last_hand and _last_hand(view.last_hand),
        "scoresheet": [
            {"bids": row["bids"], "tricks_won": row["tricks_won"]}
            for row in view.scoresheet[-ROWS_SENT:]
        ],
    }
    return msgspec.json.encode(position)


def _last_hand(last: PlayedHand) -> Json:
    bids = dict(zip(clockwise_from(left_of(last.dealer)), last.bids, strict=True))
    return {"bids": bids, "played": last.cards.split()}

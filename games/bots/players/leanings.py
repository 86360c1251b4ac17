"""What the scoresheet says of how far each seat's bids lean from what its hands are worth."""

from functools import lru_cache

import numpy as np

from games.bots.kernel.habits import LEANINGS
from games.bots.kernel.learned import Figures
from games.bots.kernel.scene import left_of, partner_of, right_of
from games.engine.seats import SEATS
from games.engine.view import SeatView

HANDS_READ = 12
#: Fitted to self-play: what a sound bid was, by the tricks that it won and what the opponents bid.
SOUND_BID, PER_TRICK_WON, PER_TRICK_AGAINST, SPREAD_OF_TRICKS = 2.15, 0.49, -0.19, 0.9
#: A player who has bid too much tries harder, and so makes up this share of it.
MADE_UP = 0.15
#: The least that a hand fits any leaning, since one freak hand proves nothing.
FREAK = 0.02


def sheet_fits(view: SeatView) -> Figures:
    """How well each [seat, leaning] explains the hands in which its team bid freely, and no Nil."""
    fits = np.ones((len(SEATS), len(LEANINGS)))
    for row in view.scoresheet[-HANDS_READ:] if view.rules.bidding == "free" else ():
        bids, won = row["bids"], row["tricks_won"]
        fits *= _row_fits(
            tuple([bids[seat]["tricks"] for seat in SEATS]), tuple([won[seat] for seat in SEATS])
        )
    return fits


@lru_cache(maxsize=4096)
def _row_fits(bids: tuple[int, ...], won: tuple[int, ...]) -> Figures:
    fits = np.ones((len(SEATS), len(LEANINGS)))
    for seat, bid in enumerate(bids):
        if bid and bids[partner_of(seat)]:
            against = bids[left_of(seat)] + bids[right_of(seat)]
            sound = SOUND_BID + PER_TRICK_WON * won[seat] + PER_TRICK_AGAINST * against
            errors = (bid - sound - (1 - MADE_UP) * np.array(LEANINGS)) / SPREAD_OF_TRICKS
            fits[seat] = FREAK + np.exp(-(errors**2) / 2)
    return fits

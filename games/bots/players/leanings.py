"""How far each seat's bids lean from what its hands are worth, to judge by the game so far."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import exp

from games.bots.encoding import moves_of, setup_for
from games.bots.kernel.bidding import estimate
from games.bots.kernel.scene import after_move, bidding, new_scene, passing
from games.engine.rules import Rules
from games.engine.seats import SEATS, Seat, left_of, partner_of
from games.engine.state import PlayedHand
from games.engine.view import SeatView

#: The share of players with each leaning, in tricks.
LEANINGS = {-1: 0.02, 0: 0.78, 1: 0.18, 2: 0.02}
HANDS_READ = 12
#: Fitted to self-play: what a sound bid was, by the tricks that it won and what the opponents bid.
SOUND_BID, PER_TRICK_WON, PER_TRICK_AGAINST, SPREAD_OF_TRICKS = 2.15, 0.49, -0.19, 0.9
#: A player who has bid too much tries harder, and so makes up this share of it.
MADE_UP = 0.15
#: The same for the count of a hand whose cards have been seen.
OVER_COUNT, SPREAD_OF_COUNT = 0.05, 0.6
#: Anything less is ignored, so that sound bidders are not second-guessed for their luck.
LEAST_LEANING = 0.25
#: A set costs far more than a bag, so a partner's suspected leaning is taken at this many times
#: its size, up to this many tricks.
WARINESS, WARIEST = 2.0, 1.5


def leanings(view: SeatView) -> list[float]:
    """By seat. Its own is 0, as is any where the rules fix the bids."""
    if view.rules.bidding != "free":
        return [0.0] * len(SEATS)
    counted = _over_the_count(view.rules, view.last_hand) if view.last_hand else {}
    found = {
        seat: _leaning(tuple(_excesses(view, seat)), counted.get(seat))
        for seat in SEATS
        if seat != view.seat
    }
    partners = found[partner_of(view.seat)]
    found[partner_of(view.seat)] = max(partners, min(WARINESS * partners, WARIEST))
    return [found.get(seat, 0.0) for seat in SEATS]


def _excesses(view: SeatView, seat: Seat) -> Iterator[float]:
    """Its bid less a sound one, in each hand where neither partner bid Nil."""
    for row in view.scoresheet[-HANDS_READ:]:
        bids = row["bids"]
        if bids[seat]["tricks"] and bids[partner_of(seat)]["tricks"]:
            against = sum(
                bids[each]["tricks"] for each in (left_of(seat), left_of(partner_of(seat)))
            )
            sound = (
                SOUND_BID + PER_TRICK_WON * row["tricks_won"][seat] + PER_TRICK_AGAINST * against
            )
            yield bids[seat]["tricks"] - sound


@lru_cache(maxsize=1024)
def _over_the_count(rules: Rules, last: PlayedHand) -> Mapping[Seat, float]:
    """Each bid less the count of the cards that its seat played, unless some were passed."""
    scene = new_scene(setup_for(rules), SEATS.index(left_of(last.dealer)))
    bids, hands = [], [0] * len(SEATS)
    for move in moves_of(rules, last):
        if passing(scene):
            return {}
        if bidding(scene):
            bids.append((scene, move))
        else:
            hands[scene.seat] |= move
        scene = after_move(scene, move)
    return {
        SEATS[before.seat]: bid - max(1.0, estimate(before, hands[before.seat]))
        for (before, bid), made in zip(bids, last.bids, strict=True)
        if not made.nil
    }


@lru_cache(maxsize=4096)
def _leaning(excesses: tuple[float, ...], over_count: float | None) -> float:
    weights = dict(LEANINGS)
    for leaning in weights:
        for excess in excesses:
            error = excess - (1 - MADE_UP) * leaning
            weights[leaning] *= _fit(error / SPREAD_OF_TRICKS)
        if over_count is not None:
            weights[leaning] *= _fit((over_count - OVER_COUNT - leaning) / SPREAD_OF_COUNT)
    mean = sum(leaning * weight for leaning, weight in weights.items()) / sum(weights.values())
    return mean if abs(mean) >= LEAST_LEANING else 0.0


def _fit(error: float) -> float:
    """One freak hand proves nothing."""
    return 0.02 + exp(-(error**2) / 2)

"""What the searching levels learn of each seat from the hands that are over."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from examples.bot.counter_bot import Counter
from games.bots.encoding import Position
from games.bots.kernel.habits import STYLE_SHARES, read_habits
from games.bots.kernel.learned import BY_RULE, NOVICE, THINKS
from games.bots.players.beginner import Beginner
from games.bots.players.casual import Casual
from games.bots.players.expert import Expert
from games.bots.players.leanings import sheet_fits
from games.bots.selfplay import play_game
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.view import seat_view
from tests.bots.positions import plain_policy, written

pytestmark = pytest.mark.once

CARDS = "AS KS 8S 4S AH 9H 3H KC 8C 4C 9D 6D 2D"


def bold(kind):
    class Bold(kind):
        def bid(self, view, rng):
            tricks = super().bid(view, rng)
            return tricks and tricks + 1

    return Bold()


def south_in_hand(number, north, seed):
    bots = dict.fromkeys(SEATS, Casual()) | {"north": north}
    game = play_game(bots, Rules(target_score=2000), seed)
    return seat_view(next(state for state in game if state.hand_number == number), "south")


def habits(view):
    return read_habits(plain_policy(), *Position(view).last_hand(), sheet_fits(view))


def mean_leanings(views):
    return np.mean([habits(view)[1] for view in views], axis=0)


def test_before_any_hand_it_takes_each_seat_for_anybody():
    styles, leanings = habits(written(CARDS, bids="3 4 3"))
    assert styles == pytest.approx(np.array([STYLE_SHARES] * 4))
    assert not leanings.any()


@pytest.mark.parametrize(
    ("north", "style"),
    [(Expert, THINKS), (Casual, BY_RULE), (Beginner, NOVICE), (Counter, NOVICE)],
)
def test_one_hand_shows_a_seats_style(north, style):
    found = [habits(south_in_hand(2, north(), seed))[0] for seed in range(8)]
    assert np.mean(found, axis=0)[SEATS.index("north"), style] > 0.7


@pytest.mark.parametrize("kind", [Casual, Counter])
def test_it_learns_which_seat_overbids_and_then_bids_less_itself(kind):
    asked, found, bids = written(CARDS, bids="2 3 2"), [], []
    for north in (kind(), bold(kind)):
        pasts = [south_in_hand(6, north, seed) for seed in range(8)]
        found.append(mean_leanings(pasts))
        now = [replace(asked, scoresheet=v.scoresheet, last_hand=v.last_hand) for v in pasts]
        bids.append(sum(Expert().bid(view, Random(0)) for view in now))

    sound, (_, west, north, east) = found
    assert north > 0.6
    assert max(map(abs, [west, east, *sound])) < 0.25
    assert bids[1] <= bids[0] - 3


def test_it_does_not_count_on_a_newcomer_to_cover_its_nil():
    asked = written("9S 5S 3S QH 8H 4H 2H JC 6C 3C TD 7D 2D", bids="3 4 3")

    def chance_beside(north):
        past = south_in_hand(2, north, seed=0)
        view = replace(asked, scoresheet=past.scoresheet, last_hand=past.last_hand)
        options = Expert().weigh(Position(view), Random(0))
        return next(option.nils["south"] for option in options if option.move.nil)

    assert chance_beside(Counter()) < chance_beside(Casual()) - 0.08


def test_one_hand_is_enough_to_doubt_a_newcomer_who_overbids():
    views = [south_in_hand(2, bold(Counter), seed) for seed in range(8)]
    assert mean_leanings(views)[SEATS.index("north")] > 0.6


def test_a_bid_that_the_rules_fix_shows_no_leaning():
    view = south_in_hand(6, bold(Casual), 0)
    assert habits(view)[1].any()
    fixed = replace(view, rules=Rules(bidding="mirror", blind_nil=False))
    assert not habits(fixed)[1].any()
    assert habits(fixed)[0] == pytest.approx(habits(replace(fixed, scoresheet=()))[0])

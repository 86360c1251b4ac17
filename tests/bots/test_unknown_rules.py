"""A rule that only the engine knows is still played legally, by every bot and in every hint."""

from random import Random

import pytest

from games.bots import levels
from games.bots.advice import hints
from games.bots.selfplay import play_game
from games.engine import bidding, tricks
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.view import seat_view


class Wild:
    def bids_blind(self, view, rng):
        return False

    def bid(self, view, rng):
        return rng.choice([0, 99])

    def pass_cards(self, view, rng):
        return view.cards[:1] * 2

    def play(self, view, rng):
        return "AS"


@pytest.fixture
def strange_rules(monkeypatch):
    """Only even bids, and only the second or third of the cards that were legal."""
    usual = tricks.demand_on

    def only_two(rules, hand, *more):
        cards = sorted(usual(rules, hand, *more).cards, key=lambda card: card[::-1])
        return tricks.Demand(cards[1:3] or cards, "")

    monkeypatch.setattr(tricks, "demand_on", only_two)
    monkeypatch.setattr("games.engine.moves.demand_on", only_two)
    monkeypatch.setattr(bidding, "allowed_bids", lambda *asked: (0, 2, 4, 6))
    return Rules(max_hands=1, nil_pass=2, blind_nil=False)


@pytest.mark.parametrize("level", [*levels.LEVELS, "wild"])
def test_every_bot_finishes_a_game(strange_rules, level):
    bot = Wild() if level == "wild" else levels.bot_for(level)
    for seed in range(3):
        *_, last = play_game(dict.fromkeys(SEATS, bot), strange_rules, seed=seed)
        assert last.status == "finished"


def test_a_hint_is_legal(strange_rules):
    *states, _ = play_game(dict.fromkeys(SEATS, levels.bot_for("casual")), strange_rules, seed=0)
    for state in states[:24]:
        view = seat_view(state, state.to_move)
        move = hints.hint(view, Random(0)).move
        assert move in view.legal_cards or type(move) is tuple or move.tricks in view.legal_bids

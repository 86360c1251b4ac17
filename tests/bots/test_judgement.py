"""The searching levels go by what they measure, and believe or doubt a partner as it deserves."""

import json
from random import Random

import pytest

from games.bots.advice.hints import hint
from games.bots.advice.positions.form import read_position
from games.bots.advice.positions.replay import view_of
from games.bots.encoding import Position, setup_for
from games.bots.kernel.outcome import win_chance
from games.bots.levels import bot_for
from games.bots.players.candidates import moves_to_try
from games.bots.turn import move_of
from games.engine.rules import Bid, Rules
from games.engine.seats import SEATS
from tests.bots.positions import to_pass, views, written

pytestmark = pytest.mark.once


@pytest.fixture(params=["expert", "master"])
def answers(request):
    """Its moves with several seeds, and its hint."""

    def ask(view):
        moves = {move_of(bot_for(request.param), view, Random(seed)) for seed in range(4)}
        return moves | {hint(view, Random(0), request.param).move}

    return ask


@pytest.mark.parametrize("cards", [2, 4])
def test_it_bids_blind_at_level_scores_where_the_pass_makes_that_pay(answers, cards):
    assert answers(written(None, bids="4 3", blind_nil_pass=cards)) == {Bid(0, blind=True)}
    assert answers(written(None, bids="4 3")) == {None}


def test_it_believes_a_partners_high_bid_and_bids_its_sure_tricks(answers):
    view = written("AS KS QS JS AH 6H 3H 9D 7D 4D 7C 5C 2C", bids="5 3")
    assert answers(view) <= {Bid(4), Bid(5)}
    [four] = [option for option in hint(view, Random(0)).options if option.move == Bid(4)]
    assert four.contract > 0.8


def test_it_gives_the_opponents_their_tenth_bag_and_does_not_take_its_own(answers):
    played = (
        "8H 3H 6H AH 5C 7C KC AC 7H 2H QH KH JH 5S 4H TH 4C 2S TC 2C 2D 3D KD AD "
        "TD JD 6D 8D 5H JC 9H 7S 6C 4S 8S 3C TS AS KS 6S QC 8C 9S QS 5D 7D 9D"
    )
    position = {
        "dealer": "south",
        "seat": "south",
        "cards": ["QD", "4D"],
        "bids": {seat: {"tricks": bid} for seat, bid in zip(SEATS, (3, 3, 2, 3), strict=True)},
        "played": played.split(),
        "scores": {"north_south": 129, "east_west": 128},
        "bags": {"north_south": 9, "east_west": 8},
    }
    assert answers(view_of(read_position(json.dumps(position)))) == {"4D"}


@pytest.mark.parametrize("score", range(0, 500, 70))
@pytest.mark.parametrize("limit", [5, 10])
def test_bags_in_hand_never_cost_more_than_their_penalty(score, limit):
    setup = setup_for(Rules(bag_limit=limit))
    chances = [win_chance(setup, (score, bags), (200, 0)) for bags in range(limit)]
    chances.append(win_chance(setup, (score - setup.bag_penalty, 0), (200, 0)))
    assert chances == sorted(chances, reverse=True)


def test_a_nil_passes_a_high_trump_before_a_guarded_jack(answers):
    view = to_pass("AS QS 7S 2S JC 5C 3C 8H 4H 2H 7D 5D 3D", bids="0 3 4 3", nil_pass=2)
    assert answers(view) == {("AS", "QS")}


def test_it_never_thinks_of_returning_a_card_that_it_was_just_passed():
    for view in views("passing", lambda view: view.passes, count=25, house=True):
        position = Position(view)
        tried = [set(position.names(cards)) for cards in moves_to_try(position)]
        assert {len(cards) for cards in tried} == {view.pass_count}
        assert set().union(*tried).isdisjoint(view.passes[0].cards)

from dataclasses import replace
from random import Random

import pytest

from games.bots.players.casual import Casual
from games.bots.selfplay import play_game
from games.engine.seats import SEATS, left_of, partner_of
from tests.bots.positions import (
    VARIANTS,
    Erratic,
    can_win_or_lose,
    contract_open,
    holder,
    is_last,
    lowest,
    need,
    nobody_bid_nil,
    on_nil,
    partner_holds,
    rivals,
    trumps,
    views,
    winners,
    written,
)


def bid(cards, **position):
    return Casual().bid(written(cards, **position), Random(0))


def play(view):
    return Casual().play(view, Random(0))


@pytest.mark.parametrize(
    ("cards", "tricks"),
    [
        ("9S 6S 3S AH 9H 8H JC TC 9C 8C JD 9D 8D", 1),
        ("9S 6S 3S AH 9H 8H AC KC 9C 8C AD 9D 8D", 3),
        ("AS KS QS 7S 4S 2S AH 8H 3H 9C 4C 8D 5D", 6),
    ],
)
def test_it_bids_what_the_hand_is_worth(cards, tricks):
    assert bid(cards) == tricks


def test_promoted_deuces_and_jokers_raise_its_bid():
    rest = "9S 6S AH 9H 8H AC 9C 8C JD 9D 8D"
    assert bid(f"2S 2H {rest}", deuces=True) >= bid(f"2S 2H {rest}") + 1
    assert bid(f"BJ LJ {rest}", jokers=True) >= bid(f"4S 3S {rest}", jokers=True) + 1


def test_it_bids_nil_on_low_cards_but_not_with_a_bare_high_one_or_long_trumps():
    assert bid("5S 3S JH 6H 4H 2H 8C 5C 3C 9D 6D 4D 2D") == 0
    assert bid("5S 3S JH 6H 4H 3H 2H AC 9D 6D 4D 3D 2D") > 0
    assert bid("TS 9S 7S 5S 3S 4H 2H 8C 5C 3C 6D 4D 2D") > 0


def test_while_the_team_needs_tricks_it_wins_as_cheaply_as_it_can():
    def plain(view):
        needed = contract_open(view, view.seat) and need(view, view.seat) > len(
            trumps(view, view.cards)
        )
        rival_holds = is_last(view) and not partner_holds(view)
        return needed and rival_holds and nobody_bid_nil(view) and len(winners(view)) > 1

    for view in views("playing", plain, count=100):
        assert play(view) == lowest(view, winners(view)), view


def test_once_both_contracts_are_settled_it_ducks_bags():
    def plain(view):
        settled = not contract_open(view, view.seat) and not contract_open(view, left_of(view.seat))
        return settled and nobody_bid_nil(view) and can_win_or_lose(view)

    for view in views("playing", plain, count=30):
        assert play(view) not in winners(view), view


def test_on_nil_it_plays_under_whenever_it_can():
    def plain(view):
        return on_nil(view, view.seat) and can_win_or_lose(view)

    for view in views("playing", plain, count=300):
        assert play(view) not in winners(view), view


def test_on_nil_it_sheds_its_most_dangerous_card():
    cards = "5S 3S KH 4H 8C 7C 5C 3C TD 9D 6D 4D 2D"
    assert play(written(cards, bids="3 0 3 4", trick="JD")) == "TD"
    void_in_clubs = "5S 3S KH QH 8D 7D 5D 3D TD 9D 6D 4D 2D"
    assert play(written(void_in_clubs, bids="3 0 3 4", trick="JC")) == "KH"


def test_it_plays_high_ahead_of_a_nil_partner():
    cards = "KS 9S 5S QH 7H 2H AC 9C 5C 3C JD 8D 6D"
    assert play(written(cards, bids="3 4 3 0", trick="4H")) == "QH"
    assert play(written(cards, bids="4 3 0 3")) == "AC"


def test_it_leads_low_and_stays_low_ahead_of_an_opponents_nil():
    cards = "KS 9S 5S AH 7H 2H AC KC 9C 8C JD TD 8D"
    assert play(written(cards, bids="4 0 3 4")) == "2H"
    assert play(written(cards, bids="4 4 0 3", trick="4H")) == "2H"


def test_it_leaves_an_opponents_nil_holding_the_trick():
    def plain(view):
        if not (view.trick and can_win_or_lose(view)):
            return False
        seat, can_afford = holder(view).seat, need(view, view.seat) < len(view.cards)
        covering = on_nil(view, partner_of(view.seat))
        return seat in rivals(view) and on_nil(view, seat) and can_afford and not covering

    for view in views("playing", plain, count=30):
        level = replace(view, scores=dict.fromkeys(view.scores, 0))
        assert play(level) not in winners(view), view


@pytest.mark.parametrize("rules", VARIANTS.values(), ids=VARIANTS)
def test_it_beats_a_pair_who_often_play_any_card(rules):
    class Careless(Erratic):
        bids_blind, bid = Casual.bids_blind, Casual.bid

    players = dict(zip(SEATS, [Casual(), Careless(whim=1)] * 2, strict=True))
    ends = [list(play_game(players, rules, seed))[-1] for seed in range(2)]
    assert [end.winner for end in ends] == ["north_south"] * 2

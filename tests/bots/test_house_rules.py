"""Both levels play each house rule as if they knew it."""

from dataclasses import replace
from random import Random

import pytest

from games.bots.levels import bot_for
from games.bots.players.casual import Casual
from games.engine.cards import JOKERS
from games.engine.passing import Pass
from tests.bots.positions import to_pass, views, written

LOW_CARDS = "3S 3H 4H 6H 3C 4C 6C 3D 4D 5D 7D"


@pytest.fixture(params=["casual", "expert"])
def bot(request):
    return bot_for(request.param)


def bid(bot, cards, **position):
    return bot.bid(written(cards, **position), Random(0))


def test_it_bids_nil_with_high_cards_only_if_it_may_pass_them(bot):
    assert bid(bot, f"AS KS {LOW_CARDS}") > 0
    assert bid(bot, f"AS KS {LOW_CARDS}", nil_pass=2) == 0


def test_it_bids_nil_with_a_joker_only_if_it_has_no_other_bid(bot):
    cards = f"LJ 8D {LOW_CARDS}"
    assert bid(bot, cards, jokers=True, nil_pass=4) > 0
    assert bid(bot, cards, jokers=True, bidding="suicide") == 4
    assert bid(bot, cards, jokers=True, bidding="suicide", bids="4 0") == 0

    def has_a_joker(view):
        return set(JOKERS) & set(view.cards)

    for view in views("bidding", has_a_joker, count=60, house=True):
        assert (bot.bid(view, Random(0)) == 0) == (view.legal_bids == (0,)), view


def test_it_makes_up_the_minimum_contract(bot):
    assert bid(bot, f"4S 8D {LOW_CARDS}", bids="4 3", min_contract=4) == 0
    assert bid(bot, f"4S 8D {LOW_CARDS}", bids="2 3", min_contract=6) == 4


def test_in_whiz_it_bids_nil_sooner_than_a_count_of_small_trumps(bot):
    assert bid(bot, "8S 5S 3S 2S 9H 4H 3H TC 5C 3C JD 6D 2D", bidding="whiz") == 0
    assert bid(bot, "AS KS 3S AH 9H 4H 3H AC 5C 3C JD 6D 2D", bidding="whiz") == 3


def test_in_suicide_it_takes_the_nil_with_a_hand_that_would_not_choose_one(bot):
    cards = "9S 6S 3S KH 8H 4H QC 9C 5C JD TD 6D 3D"
    assert bid(bot, cards, bidding="suicide") == 0
    assert bid(Casual(), cards) > 0


def test_it_stretches_to_ten_for_200(bot):
    cards, bids = "AS KS 8S 4S AH 9H 3H KC 8C 4C 9D 6D 2D", "1 6 2"
    assert bid(bot, cards, bids=bids, ten_for_200=True) == 4


def test_a_nil_passes_its_dangerous_cards(bot):
    view = to_pass("AS 3S AH 3C 4C 6C 8C 9C 2D 3D 4D 5D KD", bids="0 3 4 3", nil_pass=2)
    assert bot.pass_cards(view, Random(0)) == ("AS", "AH")


def test_its_partner_returns_safe_ones(bot):
    cards = "KS 9S 8S KH QH 2H AC JC TC KD QD 3D 2D"
    view = to_pass(cards, bids="4 3 0 3", received="AS AH", nil_pass=2)
    returned = [set(bot.pass_cards(view, Random(seed))) for seed in range(10)]
    assert sum(cards < {"2H", "3D", "2D"} for cards in returned) >= 9


def test_casual_saves_its_cover_when_it_passed_the_nil_a_card_to_duck_with():
    view = written("KS 9S 5S QH 7H 6H AC 9C 5C 3C JD 8D 6D", bids="3 3 4 0", trick="8H", nil_pass=1)

    def after_returning(card):
        passes = (Pass("north", ("KS",)), Pass("south", (card,)))
        return Casual().play(replace(view, passes=passes), Random(0))

    assert (after_returning("2C"), after_returning("2H")) == ("QH", "6H")


def test_it_bids_blind_more_readily_if_it_may_pass(bot):
    def bids_blind(**rules):
        view = written(None, bids="3 4 3", scores=(100, 220), **rules)
        return bot.bids_blind(view, Random(0))

    assert not bids_blind()
    assert bids_blind(blind_nil_pass=3)


def test_on_the_last_hand_it_gambles_on_blind_nil(bot):
    view = written(None, bids="3 5 3", scores=(0, 160), max_hands=30)
    assert bot.bids_blind(replace(view, hand_number=30), Random(0))
    assert not Casual().bids_blind(view, Random(0))


def test_casual_takes_bags_that_cost_nothing():
    def play(**rules):
        cards = "AS KS QS KH 7H 2H 9C 5C 4C 3C 8D 6D 2D"
        return Casual().play(written(cards, bids="1 1 1 1", trick="3H 4H 9H", **rules), Random(0))

    assert (play(), play(bag_penalty=0)) == ("7H", "KH")

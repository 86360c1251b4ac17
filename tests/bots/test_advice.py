import re
from random import Random

import pytest

from games.bots.advice.hints import hint, review_move
from games.engine.rules import Bid
from tests.bots.positions import to_pass, views, written

NIL_TO_COVER = written("KS 9S 5S KH 7H 6H AC 9C 5C 3C AD 8D 4D", bids="3 0 3 4", trick="3H 9H 4H")


@pytest.mark.slow
def test_the_review_of_a_hinted_move_agrees_with_the_hint():
    for seed, view in enumerate(views("bidding", count=5) + views("playing", count=20)):
        advice = hint(view, Random(seed))
        move = advice.move
        review = review_move(view, move, Random(seed))
        assert (review.best, review.points_lost, review.reason) == (move, 0, advice.reason)
        assert (review.options, review.comparison) == (advice.options, None)


def test_failing_to_cover_a_nil_costs_most_of_its_200_point_swing():
    review = review_move(NIL_TO_COVER, "7H", Random(0))
    assert review.best == "KH"
    assert 100 < review.points_lost < 230
    assert re.fullmatch(
        r"Cover with the king of hearts: North holds the trick, and your partner's nil survives"
        r" \d+% of the time, against 0% after the 7\.",
        review.comparison.text,
    )


def test_a_move_that_the_expert_rules_out_shows_what_is_at_stake():
    advice = hint(NIL_TO_COVER, Random(0))
    assert [option.move for option in advice.options] == ["KH", "6H"]
    assert (advice.reason.code, advice.reason.params["seat"]) == ("partner_nil", "north")


def test_a_pass_is_hinted_and_reviewed_in_any_order():
    view = to_pass("AS KS 3S 7H 4H 2H 8C 5C 3C 9D 6D 4D 2D", bids="0 3 4 3", nil_pass=2)
    advice = hint(view, Random(0))
    assert advice.move == ("AS", "KS")
    assert review_move(view, ("KS", "AS"), Random(0)).points_lost == 0
    review = review_move(view, ("2H", "2D"), Random(0))
    assert (review.best, review.reason) == (advice.move, advice.reason)
    assert 100 < review.points_lost < 300


def test_the_bid_shown_for_looking_first_is_a_legal_one():
    view = written(None, bids="3 1 3", min_contract=6)
    review = review_move(view, Bid(5), Random(0))
    assert (review.best, [option.move for option in review.options]) == (Bid(5), [None, Bid(5)])


def test_an_equal_card_loses_nothing():
    view = written("KS 9S 5S KH QH 2H AC 9C 5C 3C AD 8D 4D", bids="3 3 3 4", trick="3H 4H 9H")
    review = review_move(view, "KH", Random(0))
    assert (review.best, review.points_lost) == ("QH", 0)
    assert review.comparison.code == "equal_cards"


def test_an_absurd_bid_costs_about_the_contract():
    view = written("9S 6S 3S AH 9H 8H AC KC 9C 8C AD 9D 8D", bids="3 3 2")
    assert 150 < review_move(view, Bid(10), Random(0)).points_lost < 230


def test_blind_nil_is_judged_by_the_score_and_the_bids_alone():
    blind, level = Bid(0, blind=True), written(None, bids="3 4 3")
    needless = review_move(level, blind, Random(0))
    assert not needless.best.blind
    assert needless.points_lost > 20
    assert needless.reason.text.startswith("Look at your cards first: Blind Nil survives ")

    last_chance = written(None, bids="2 7 2", scores=(290, 450))
    called_for = review_move(last_chance, blind, Random(0))
    assert (called_for.best, called_for.points_lost) == (blind, 0)
    assert called_for.reason.text.startswith("Bid Blind Nil: ")

"""Neither level makes the moves that make a bot look stupid."""

from dataclasses import replace
from random import Random

import pytest

from games.bots.levels import bot_for
from games.engine.cards import JOKERS, SPADES
from games.engine.seats import left_of, partner_of, team_of
from tests.bots.positions import (
    can_win_or_lose,
    contract,
    contract_open,
    holder,
    is_last,
    lowest,
    need,
    on_nil,
    partner_holds,
    rivals,
    trumps,
    unseen_above,
    views,
    winners,
    written,
)


@pytest.fixture(params=["beginner", "casual", "expert"])
def bot(request):
    return bot_for(request.param)


def partner_has_a_sure_winner(view):
    if not partner_holds(view) or view.bids[partner_of(view.seat)].nil:
        return False
    card = holder(view).card
    return is_last(view) or (view.rules.deck.suit[card] == SPADES and not unseen_above(view, card))


def test_it_leaves_its_partners_sure_winner_alone(bot):
    def plain(view):
        return partner_has_a_sure_winner(view) and can_win_or_lose(view)

    for view in views("playing", plain, count=300):
        assert bot.play(view, Random(0)) not in winners(view), view


def test_it_does_not_ruff_its_partners_ace(bot):
    view = written("AS 9S 7S 4S 2S KC 9C 5C 3C QD 8D 6D 2D", bids="3 3 4 3", trick="AH 4H")
    assert not trumps(view, [bot.play(view, Random(0))])


def test_in_last_seat_it_ruffs_with_the_lowest_trump_that_wins(bot):
    def plain(view):
        side_suit_led = is_last(view) and not trumps(view, [view.trick[0].card])
        choice = side_suit_led and len(trumps(view, winners(view))) > 1
        return choice and contract_open(view, view.seat)

    ruffs = 0
    for view in views("playing", plain, count=250):
        card = bot.play(view, Random(0))
        if card in winners(view):
            ruffs += 1
            assert card == lowest(view, winners(view)), view
    assert ruffs > 100


def contract_wins_the_game(view):
    ours = view.scores[team_of(view.seat)] + 10 * contract(view, view.seat)
    their_best = view.scores[team_of(left_of(view.seat))] + 10 * contract(view, left_of(view.seat))
    their_best += sum(200 if view.bids[s].blind else 100 for s in rivals(view) if view.bids[s].nil)
    no_nil = not view.bids[view.seat].nil and not view.bids[partner_of(view.seat)].nil
    return no_nil and ours >= view.rules.target_score and ours > their_best


def test_it_takes_a_trick_for_a_game_winning_contract_though_that_spares_a_nil(bot):
    def nil_holds_a_needed_trick(view):
        if not (is_last(view) and can_win_or_lose(view) and contract_open(view, view.seat)):
            return False
        seat = holder(view).seat
        unsure = need(view, view.seat) > len(trumps(view, view.cards))
        return seat in rivals(view) and on_nil(view, seat) and unsure

    tried = 0
    for found in views("playing", nil_holds_a_needed_trick, count=20):
        for their_score in (-100, 0, 120):
            scores = dict.fromkeys(found.scores, their_score) | {team_of(found.seat): 490}
            view = replace(found, scores=scores, bags=dict.fromkeys(scores, 0))
            if contract_wins_the_game(view):
                tried += 1
                assert bot.play(view, Random(0)) in winners(view), view
    assert tried >= 30


@pytest.mark.parametrize("bot", ["casual", "expert"], indirect=True)
def test_early_in_the_game_it_leaves_that_same_trick_to_the_nil(bot):
    position = {"bids": "3 3 0 4", "trick": "3H 4H 9H"}
    cards = "KS 9S 5S KH 7H 2H AC 9C 5C 3C AD 8D 6D"
    assert bot.play(written(cards, **position), Random(0)) != "KH"
    assert bot.play(written(cards, **position, scores=(450, 100)), Random(0)) == "KH"


def test_it_covers_a_nil_partner_who_holds_the_trick(bot):
    def plain(view):
        exposed = partner_holds(view) and on_nil(view, partner_of(view.seat))
        return exposed and can_win_or_lose(view) and not on_nil(view, view.seat)

    for view in views("playing", plain, count=40):
        assert bot.play(view, Random(0)) in winners(view), view


def test_in_last_seat_it_keeps_its_own_nil_if_it_can(bot):
    def plain(view):
        return is_last(view) and on_nil(view, view.seat) and can_win_or_lose(view)

    for view in views("playing", plain, count=100):
        assert bot.play(view, Random(0)) not in winners(view), view


def desperate(view):
    """The same view at a score where any gamble is tempting."""
    return replace(view, scores=dict.fromkeys(view.scores, 490) | {team_of(view.seat): 310})


def test_it_never_bids_nil_after_its_partner(bot):
    def after_nil(view):
        return partner_of(view.seat) in view.bids and view.bids[partner_of(view.seat)].nil

    for view in views("bidding", after_nil, count=100):
        assert bot.bid(desperate(view), Random(0)) > 0, view
        hopeless = dict.fromkeys(view.scores, 490) | {team_of(view.seat): 250}
        assert not bot.bids_blind(replace(view, cards=None, scores=hopeless), Random(0))


def test_it_never_bids_nil_holding_a_joker_or_the_top_trump(bot):
    def certain_trick(view):
        return {*JOKERS, view.rules.deck.trumps[0]} & set(view.cards)

    for view in views("bidding", certain_trick, count=100):
        assert bot.bid(desperate(view), Random(0)) > 0, view


@pytest.mark.parametrize(
    ("card", "rules"),
    [("AS", {}), ("2S", {"deuces": True}), ("LJ", {"jokers": True}), ("BJ", {"jokers": True})],
)
def test_one_such_card_spoils_a_perfect_nil(bot, card, rules):
    rest = "3H 4H 5H 6H 3C 4C 5C 6C 3D 4D 5D 6D"
    assert bot.bid(written(f"7D {rest}", **rules), Random(0)) == 0
    assert bot.bid(written(f"{card} {rest}", **rules), Random(0)) > 0


@pytest.mark.parametrize("partner", range(9, 14))
def test_it_keeps_the_contract_within_13_where_it_can(bot, partner):
    view = written("KS QS JS 9S 5S AH KH 4H AC KC 3C AD 2D", bids=f"{partner} 1")
    assert bot.bid(view, Random(0)) <= 13 - partner


def test_it_adds_only_one_to_a_partners_13_when_nil_is_out_of_the_question(bot):
    view = written("AS QS JS 9S 5S AH KH 4H AC KC 3C AD 2D", bids="13 1")
    assert bot.bid(view, Random(0)) == 1


@pytest.mark.parametrize("bot", ["casual", "expert"], indirect=True)
def test_with_no_pass_it_bids_blind_only_when_far_behind(bot):
    for scores in [(0, 0), (450, 100), (-150, 0)]:
        assert not bot.bids_blind(written(None, bids="3 4 3", scores=scores), Random(0))
    assert bot.bids_blind(written(None, bids="2 7 2", scores=(290, 450)), Random(0))

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from games.bots.levels import bot_for
from games.bots.turn import take_turn
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.seats import SEATS, partner_of
from tests.bots.positions import row_with, states, varied_states, written


def with_hidden_cards_moved(state, rng):
    """The same state as the seat on turn sees it, with other cards, passes and seeds behind it."""
    hand = state.hand
    team = (hand.to_move, partner_of(hand.to_move))
    known = {card for each in hand.passes if each.seat in team for card in each.cards}
    known |= {play.card for play in hand.played + hand.trick} | set(hand.cards[hand.to_move])
    hidden = [card for card in state.rules.deck.cards if card not in known]
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    cards = {seat: tuple(swap.get(card, card) for card in hand.cards[seat]) for seat in SEATS}
    passes = tuple(
        each if each.seat in team else each._replace(cards=cards[each.seat][: len(each.cards)])
        for each in hand.passes
    )
    hand = replace(hand, cards=cards, passes=passes, seed="0" * 64)
    return replace(state, hand=hand, next_seed="f" * 64)


def is_fair(choose):
    return all(
        choose(state, Random(seed))
        == choose(with_hidden_cards_moved(state, Random(seed)), Random(seed))
        for seed, state in enumerate(states()[:120] + varied_states(150))
    )


@pytest.mark.parametrize("level", ["beginner", "casual", "expert"])
def test_moving_the_hidden_cards_never_changes_a_move(level):
    assert is_fair(lambda state, rng: take_turn(bot_for(level), state, rng))


def test_that_check_catches_a_bot_that_peeks():
    assert not is_fair(lambda state, rng: "AS" in state.hand.cards["west"])
    assert not is_fair(lambda state, rng: state.hand.passes)


@pytest.mark.parametrize("level", ["casual", "expert"])
def test_blind_nil_is_decided_without_the_bots_own_cards(level):
    teams = {"north_south": {"score": 290, "bags": 0}, "east_west": {"score": 450, "bags": 0}}
    face_down = [s for s in states() if s.to_move == "south" and "south" not in s.hand.seen]
    decisions = set()
    for state in face_down[:40]:
        cards = state.hand.cards
        swapped = replace(
            state.hand, cards={**cards, "south": cards["west"], "west": cards["south"]}
        )
        first, second = (
            take_turn(
                bot_for(level), replace(state, hand=hand, scoresheet=(row_with(teams),)), Random(0)
            )
            for hand in (state.hand, swapped)
        )
        assert first.bid.blind == second.bid.blind
        decisions.add(first.bid.blind)
    assert decisions == {True, False}


@pytest.mark.parametrize("level", ["beginner", "casual", "expert"])
def test_the_engine_accepts_its_move_after_any_legal_history(level):
    for state in states()[200:500] + varied_states(300):
        move = take_turn(bot_for(level), state, Random(0))
        _, after = decide(state, move, at=0, chance=RandomChance(Random(0)))
        assert after.turn_number == state.turn_number + 1


def test_a_seed_gives_the_same_move_on_any_thread():
    def move(state):
        return take_turn(bot_for("expert"), state, Random(7))

    alone = list(map(move, states()[:100]))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(move, states()[:100])) == alone


def bid(cards, **position):
    return bot_for("expert").bid(written(cards, **position), Random(0))


def test_it_stretches_its_bid_when_the_ordinary_one_would_lose_the_game():
    cards, bids = "AS KS 8S 4S AH 9H 3H KC 8C 4C 9D 6D 2D", "2 3 2"
    ordinary = bid(cards, bids=bids)
    assert ordinary <= 4
    assert bid(cards, bids=bids, scores=(430, 465)) > ordinary


def test_it_risks_a_doubtful_nil_only_when_nothing_else_can_save_the_game():
    cards, bids = "QS 8S 3S KH 9H 4H QC 9C 5C KD TD 6D 3D", "3 4 3"
    assert bid(cards, bids=bids) > 0
    behind = written(cards, bids=bids, scores=(380, 450))
    assert sum(bot_for("expert").bid(behind, Random(seed)) == 0 for seed in range(20)) >= 18


def test_it_bids_nil_only_where_the_rules_make_it_pay():
    view = written("6S 3S AH 5H 3H 2H AC 4C 3C 2C 8D 3D 2D", bids="3 4 3")

    def bid_for(nil_points):
        rules = replace(view.rules, nil_points=nil_points)
        return bot_for("expert").bid(replace(view, rules=rules), Random(0))

    assert bid_for(100) == 0
    assert bid_for(10) > 0


def test_casual_does_not_import_numba_or_numpy():
    program = (
        "import sys; from games.bots import levels; import games.bots.advice.hints;"
        "levels.bot_for('casual');"
        "print('numba' in sys.modules or 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"

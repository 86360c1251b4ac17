"""The kernel's rules against the engine's, both as plain Python and as compiled code."""

from random import Random

import numpy as np
import pytest
from numba import njit

from games.bots.encoding import Position
from games.bots.kernel import compiled
from games.bots.kernel.bidding import choose_bid
from games.bots.kernel.bits import count, highest
from games.bots.kernel.outcome import standing_after, win_chance
from games.bots.kernel.policy import choose_card
from games.bots.kernel.table import after_move, bidding, legal_cards, tally
from games.engine.rules import Bid
from games.engine.scoring import score_team
from games.engine.seats import SEATS, TEAMS
from tests.bots.positions import face_up, hands, views


def replay(table, moves, hand):
    for move in moves:
        table = after_move(table, move)
    return table, legal_cards(table, hand), standing_after(table, 0), standing_after(table, 1)


def choose(table, hand):
    return choose_bid(table, hand) if bidding(table) else choose_card(table, hand)


compiled_replay = njit(replay)


@pytest.fixture(params=["python", "compiled"])
def run(request):
    if request.param == "python":
        return replay
    return lambda table, moves, hand: compiled_replay(table, np.array(moves, np.int64), hand)


def test_turn_tricks_and_legal_cards_match_the_engine(run):
    for view in views("playing", count=5000):
        position = Position(view)
        table, legal, *_ = run(position.opening, position.history, position.hand)
        assert SEATS[table.seat] == view.seat
        assert legal == position.encode(view.legal_cards)
        assert [tally(table.won, seat) for seat in range(4)] == [view.tricks_won[s] for s in SEATS]


def test_scores_and_bags_match_the_engine(run):
    penalties = 0
    for states, after in hands():
        view, row = face_up(states[-1]), after.scoresheet[-1]
        position = Position(view)
        _, _, *standings = run(position.opening, [*position.history, position.hand], 0)
        for (team, seats), standing in zip(TEAMS.items(), standings, strict=True):
            bids = [Bid(**row["bids"][seat]) for seat in seats]
            tricks = [row["tricks_won"][seat] for seat in seats]
            scored = score_team(bids, tricks, score=view.scores[team], bags=view.bags[team])
            assert standing == (scored.score, scored.bags)
            penalties += scored.bag_penalty < 0
    assert penalties > 50


def test_the_compiled_rules_of_thumb_make_the_same_legal_moves_as_the_python_ones():
    compiled_choose = njit(choose)
    for view in views("bidding", count=1000) + views("playing", count=5000):
        position = Position(view)
        move = choose(position.table, position.hand)
        assert compiled_choose(position.table, position.hand) == move
        assert position.name(move) in view.legal_cards if view.legal_cards else 0 <= move <= 13


def test_the_processors_bit_counting_matches_pythons():
    on_the_processor = njit(lambda cards: (count(cards), highest(cards)))
    rng = Random(0)
    for cards in [0, 1, 1 << 54, *(rng.getrandbits(rng.randint(1, 55)) for _ in range(500))]:
        assert on_the_processor(cards) == (count(cards), highest(cards))


def test_the_chance_of_winning_follows_the_end_of_game_rule():
    assert win_chance((510, 0), (505, 0), 500) == 1
    assert win_chance((510, 0), (520, 9), 500) == 0
    assert win_chance((510, 3), (510, 3), 500) == 0.5


def test_a_lead_is_worth_more_late_in_the_game_and_less_with_nine_bags():
    early, late = win_chance((100, 0), (50, 0), 500), win_chance((450, 0), (400, 0), 500)
    assert 0.5 < early < late < 1
    assert win_chance((450, 9), (400, 0), 500) < 0.5


def test_it_still_compiles_when_no_folder_can_be_written(monkeypatch):
    def read_only(*args, **kwargs):
        raise PermissionError

    def one_more(number):
        return number + 1

    monkeypatch.setattr("tempfile.TemporaryFile", read_only)  # how numba tries a folder
    function = compiled._compile(one_more)
    assert function(1) == 2
    assert function.stats.cache_path is None

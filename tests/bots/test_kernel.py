"""The kernel's rules against the engine's, both as plain Python and as compiled code."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from numba import njit

from games.bots.encoding import Position, setup_of
from games.bots.kernel import compiled
from games.bots.kernel.bidding import choose_bid
from games.bots.kernel.bits import count, highest
from games.bots.kernel.outcome import lead_in_points, totals_after, win_chance
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.policy import choose_card
from games.bots.kernel.scene import after_move, bidding, legal_bids, legal_cards, passing, tally
from games.engine.rules import Bid, Rules
from games.engine.scoring import ending, score_team
from games.engine.seats import SEATS, TEAMS
from tests.bots.positions import face_up, hands, views, written
from tests.engine.strategies import seeded_rules


def replay(scene, moves, hand):
    for move in moves:
        scene = after_move(scene, move)
    return scene, legal_cards(scene, hand), totals_after(scene, 0), totals_after(scene, 1)


def choose(scene, hand):
    if passing(scene):
        return choose_pass(scene, hand)
    return choose_bid(scene, hand) if bidding(scene) else choose_card(scene, hand)


compiled_replay = njit(replay)


@pytest.fixture(params=["python", "compiled"])
def run(request):
    if request.param == "python":
        return replay
    return lambda scene, moves, hand: compiled_replay(scene, np.array(moves, np.int64), hand)


def test_turn_tricks_and_legal_cards_match_the_engine(run):
    for view in views("playing", count=5000) + views("playing", count=3000, house=True):
        position = Position(view)
        scene, legal, *_ = run(position.opening, position.history, position.hand)
        assert SEATS[scene.seat] == view.seat
        assert legal == position.encode(view.legal_cards)
        assert [tally(scene.won, seat) for seat in range(4)] == [view.tricks_won[s] for s in SEATS]


def test_legal_bids_and_turns_to_pass_match_the_engine():
    for view in views("bidding", count=900, house=True):
        position = Position(view)
        may_nil, least, most = legal_bids(position.scene, position.hand)
        assert (*[0] * may_nil, *range(max(1, least), most + 1)) == view.legal_bids
    for view in views("passing", count=150, house=True):
        scene = Position(view).scene
        assert SEATS[scene.seat] == view.seat
        assert tally(scene.auction.to_pass, scene.seat) == view.pass_count


@pytest.mark.slow
def test_scores_and_bags_match_the_engine_under_house_rules(run):
    for states, after in hands(house=True):
        position = Position(face_up(replace(states[-1], scoresheet=())))
        _, _, *totals = run(position.opening, [*position.history, position.hand], 0)
        assert totals == [(after.scores[team], after.bags[team]) for team in TEAMS]


def test_endings_match_the_engine():
    rng, view, reasons = Random(0), written(None), set()
    for _ in range(1000):
        rules = seeded_rules(rng)
        edges = [0, rules.target_score, rules.losing_score or -100]
        ours, theirs = (rng.choice(edges) + rng.randint(-1, 1) for _ in TEAMS)
        number = max(1, (rules.max_hands or 100) + rng.randint(-1, 1))
        setup = setup_of(replace(view, rules=rules, hand_number=number))
        winner, reason = ending(rules, {"us": ours, "them": theirs}, number) or (None, None)
        chance = win_chance(setup, (ours, 0), (theirs, 0))
        assert {1: "us", 0: "them"}.get(chance) == winner
        reasons.add(reason)
    assert reasons == {None, "target_reached", "losing_score", "max_hands"}


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"nil_points": 50, "bag_limit": 5, "bag_penalty": 70},
        {"nil_points": 500, "bag_limit": 1, "bag_penalty": 10},
    ],
    ids=str,
)
@pytest.mark.slow
def test_scores_and_bags_match_the_engine(run, values):
    penalties = 0
    for states, after in hands():
        view, row = face_up(states[-1]), after.scoresheet[-1]
        rules = replace(view.rules, **values)
        position = Position(replace(view, rules=rules))
        _, _, *totals = run(position.opening, [*position.history, position.hand], 0)
        for (team, seats), total in zip(TEAMS.items(), totals, strict=True):
            bids = [Bid(**row["bids"][seat]) for seat in seats]
            tricks = [row["tricks_won"][seat] for seat in seats]
            scored = score_team(rules, bids, tricks, score=view.scores[team], bags=view.bags[team])
            assert total == (scored.score, scored.bags)
            penalties += scored.bag_penalty < 0
    assert penalties > 50


@pytest.mark.slow
def test_the_compiled_rules_of_thumb_make_the_same_legal_moves_as_the_python_ones():
    compiled_choose = njit(choose)
    for view in views("bidding", count=1000) + views("playing", count=5000):
        position = Position(view)
        move = choose(position.scene, position.hand)
        assert compiled_choose(position.scene, position.hand) == move
        assert position.name(move) in view.legal_cards if view.legal_cards else 0 <= move <= 13
    for phase in ("bidding", "passing", "playing"):
        for position in map(Position, views(phase, count=150, house=True)):
            scene, hand = position.scene, position.hand
            assert compiled_choose(scene, hand) == choose(scene, hand)


def test_the_processors_bit_counting_matches_pythons():
    on_the_processor = njit(lambda cards: (count(cards), highest(cards)))
    rng = Random(0)
    for cards in [0, 1, 1 << 54, *(rng.getrandbits(rng.randint(1, 55)) for _ in range(500))]:
        assert on_the_processor(cards) == (count(cards), highest(cards))


def to_500(**values):
    view = written(None)
    return Position(replace(view, rules=replace(Rules(), **values))).opening.setup


def test_a_bag_is_charged_its_share_of_the_penalty():
    assert lead_in_points(to_500(), (100, 3), (50, 1)) == 30
    assert lead_in_points(to_500(bag_limit=4, bag_penalty=60), (100, 3), (50, 1)) == 20
    assert win_chance(to_500(bag_penalty=0), (400, 9), (400, 0)) == 0.5
    assert win_chance(to_500(bag_limit=5), (400, 4), (400, 0)) < win_chance(
        to_500(), (400, 4), (400, 0)
    )


def test_the_chance_of_winning_follows_the_end_of_game_rule():
    assert win_chance(to_500(), (510, 0), (505, 0)) == 1
    assert win_chance(to_500(), (510, 0), (520, 9)) == 0
    assert win_chance(to_500(), (510, 3), (510, 3)) == 0.5


def test_a_lead_is_worth_more_late_in_the_game_and_less_with_nine_bags():
    early, late = win_chance(to_500(), (100, 0), (50, 0)), win_chance(to_500(), (450, 0), (400, 0))
    assert 0.5 < early < late < 1
    assert win_chance(to_500(), (450, 9), (400, 0)) < 0.5


def test_a_lead_is_worth_more_as_any_ending_nears():
    def chance(**rules):
        return win_chance(to_500(**rules), (0, 0), (-60, 0))

    assert chance() < chance(max_hands=4) < chance(max_hands=2) < 1
    assert chance() < chance(losing_score=-200) < chance(losing_score=-70) < 1


def test_it_still_compiles_when_no_folder_can_be_written(monkeypatch):
    def read_only(*args, **kwargs):
        raise PermissionError

    def one_more(number):
        return number + 1

    monkeypatch.setattr("tempfile.TemporaryFile", read_only)  # how numba tries a folder
    function = compiled._compile(one_more)
    assert function(1) == 2
    assert function.stats.cache_path is None

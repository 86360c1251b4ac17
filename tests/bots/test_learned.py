"""The networks: as plain Python, as compiled code, and as the training sees them."""

from random import Random

import numpy as np
import pytest

from games.bots.encoding import Position
from games.bots.kernel import guessing
from games.bots.kernel.bits import highest
from games.bots.kernel.evidence import gather
from games.bots.kernel.learned import new_policy, score_moves
from games.bots.kernel.network import (
    GUESSING_FILE,
    UNITS,
    WEIGHT_STEP,
    WEIGHTS_FILE,
    load_weights,
    save_weights,
)
from games.bots.kernel.stakes import stakes_of
from games.bots.players import effort, expert
from games.bots.players.manners import is_low_lead_into_nil, sensible_cards
from games.bots.training import watching
from games.bots.training.lessons import add_gradient
from games.bots.training.practice import rows_of
from games.engine.seats import SEATS
from games.engine.view import seat_view
from tests.bots.positions import states, views, written

pytestmark = pytest.mark.once


def scores(position, weights):
    policy = new_policy(weights)
    size = score_moves(policy, position.scene, position.hand)
    return dict(zip(policy.moves[:size].tolist(), policy.scores, strict=False))


@pytest.mark.parametrize("house", [False, True])
@pytest.mark.slow
def test_it_scores_every_legal_card_once_and_only_legal_bids(house):
    for view in views("playing", count=300, house=house):
        position = Position(view)
        assert sum(scores(position, load_weights())) == position.encode(view.legal_cards)
    for view in views("bidding", count=300, house=house):
        assert set() < set(scores(Position(view), load_weights())) <= set(view.legal_bids)


def test_the_compiled_policy_prefers_the_same_card_as_the_python_one(monkeypatch):
    monkeypatch.setattr(effort, "TRUST", 10**12)  # so that no deal can change its mind

    def free_choice(view):
        position = Position(view)
        cards = [position.code(card) for card in view.legal_cards]
        handicapped = any(
            is_low_lead_into_nil(position.scene, position.hand, card) for card in cards
        )
        return sensible_cards(position) == sum(cards) and not handicapped

    for view in views("playing", free_choice, count=150):
        position = Position(view)
        scored, card = scores(position, load_weights()), expert.Expert().play(view, Random(0))
        [score] = [score for run, score in scored.items() if run & position.code(card)]
        assert score == pytest.approx(max(scored.values()), abs=1e-3)


@pytest.mark.parametrize("phase", ["bidding", "playing"])
def test_the_trainings_gradient_is_the_slope_of_the_policys_score(phase):
    weights, rows = load_weights(), np.zeros(64, np.int64)
    rng, errors = np.random.default_rng(0), []
    for position in map(Position, views(phase, count=20)):
        move, gradient = next(iter(scores(position, weights))), np.zeros(weights.shape, np.float32)
        used = rows_of.py_func(new_policy(weights), position.scene, position.hand, move, rows)
        add_gradient.py_func(weights, gradient, rows, used, 1.0, np.zeros(UNITS, np.float32))
        # The least step there is, in one weight of each unit that has a slope.
        row, nudged = rng.choice(rows[:used]), weights.copy()
        nudged[row] += (gradient[row] != 0) & (weights[row] < 127)
        rise = scores(position, nudged)[move] - scores(position, weights)[move]
        assert gradient[row].any()
        errors.append(abs(rise - WEIGHT_STEP * np.vdot(gradient, nudged - weights)))
    assert max(errors) < 1e-4


def test_a_step_along_the_guessing_networks_gradient_makes_the_true_deal_likelier(monkeypatch):
    for name in ("add_gradient", "pick", "_rows_of"):
        monkeypatch.setattr(watching, name, getattr(watching, name).py_func)

    def chance_of(truth, evidence, weights):
        dealer, hands, chance = guessing.new_dealer(weights, evidence, np.zeros(4)), [0] * 4, 1
        pack = guessing.start_deal(dealer, evidence, hands)
        while pack:
            guessing.weigh_seats(dealer, pack, hands)
            [seat] = [seat for seat in range(4) if truth[seat] & highest(pack)]
            chance *= dealer.chances[seat]
            pack = guessing.give(dealer, pack, hands, seat)
        return chance

    weights = load_weights(GUESSING_FILE)
    for state in [state for state in states() if len(state.hand.played) == 28][:3]:
        position, gradient = (
            Position(seat_view(state, state.to_move)),
            np.zeros(weights.shape, np.float32),
        )
        truth = [position.encode(state.hand.cards[seat]) for seat in SEATS]
        evidence = gather(position.opening, position.history, position.hand, np.zeros((4, 3)))
        dealer = guessing.new_dealer(weights, evidence, np.zeros(4))
        watching.study.py_func(dealer, evidence, truth, gradient)
        step = (np.sign(gradient) * (abs(gradient) > abs(gradient).max() / 10)).astype(np.int8)
        down, here, up = (chance_of(truth, evidence, weights + by * step) for by in (-1, 0, 1))
        assert down < here < up


@pytest.mark.parametrize("file", [WEIGHTS_FILE, GUESSING_FILE])
def test_the_weights_are_small_and_are_saved_as_they_were_loaded(tmp_path, file):
    save_weights(load_weights(file), tmp_path / "weights.npz")
    assert np.array_equal(load_weights(tmp_path / "weights.npz"), load_weights(file))
    assert file.stat().st_size < 700_000


def stakes(team, bids="3 3 3 3", **score):
    """Its contract, a bag and its nil, as levels. North-South is team 0."""
    view = written("AS KS 3S 7H 4H 2H 8C 5C 3C 9D 6D 4D 2D", bids=bids, **score)
    return stakes_of(Position(view).scene, team)


def test_the_stakes_follow_the_bids_and_the_score():
    contract, bag, nil = stakes(0)
    assert (contract > 0, bag > 0, nil) == (True, True, 0)
    assert stakes(0, bids="6 2 3 2")[0] > stakes(1, bids="6 2 3 2")[0]
    assert stakes(0, bids="0 3 4 3")[2] > 0
    # Bags are free to a team whose contract wins the game, unless they bring the penalty.
    assert stakes(0, scores=(460, 400))[1] == 0
    assert stakes(0, scores=(460, 400), bags=(9, 0))[1] > bag


def test_the_policy_alone_stretches_its_bid_when_the_ordinary_one_would_lose_the_game():
    def bid(**score):
        view = written("AS KS 8S 4S AH 9H 3H KC 8C 4C 9D 6D 2D", bids="2 3 2", **score)
        scored = scores(Position(view), load_weights())
        return max(scored, key=scored.get)

    assert bid(scores=(430, 465)) > bid()

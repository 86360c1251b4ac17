"""A run of training is fixed by its seed, and can stop and go on."""

from itertools import islice

import numpy as np
import pytest

from games.bots.kernel.network import blank_weights, load_weights
from games.bots.training.fitting import COURSES, Training

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True)
def quick_hands(monkeypatch):
    """The real self-play takes minutes to compile. This too depends on dice, weights and score."""

    def practise(weights, gradient, first, setup, lesson, rng):
        gradient[:40] += rng.normal(weights[:40] + setup.scores[0], lesson.heat)
        return setup._replace(scores=(setup.scores[0] + 1, 0))

    for name, course in COURSES.items():
        monkeypatch.setitem(COURSES, name, course._replace(teach=practise))


def finish(training):
    assert list(training.run())[-1] == training.rounds
    return training.values


@pytest.mark.parametrize("network", COURSES)
def test_a_run_that_is_stopped_and_resumed_ends_as_one_that_is_not(tmp_path, network):
    stopped = Training.start(network, rounds=5, seed=1)
    assert list(islice(stopped.run(), 2)) == [1, 2]
    stopped.save(tmp_path / "progress.npz")

    resumed = finish(Training.load(tmp_path / "progress.npz"))

    assert np.array_equal(resumed, finish(Training.start(network, rounds=5, seed=1)))
    assert not np.array_equal(resumed, finish(Training.start(network, rounds=5, seed=2)))


def test_refining_starts_from_the_very_weights_that_it_is_given():
    training = Training.start("policy", rounds=5, seed=1, trained=load_weights())
    assert np.array_equal(training.weights(blank_weights()), load_weights())

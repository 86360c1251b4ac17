"""The correction of the expert's chances. `benchmarks.strength --calibration` measures its fit."""

from itertools import pairwise

import pytest

from games.bots.players.chances import contract_chance, nil_chance


@pytest.mark.parametrize("chance", [contract_chance, nil_chance])
def test_it_keeps_certainties_and_the_order_of_moves(chance):
    chances = [chance(share / 100) for share in range(101)]

    assert (chances[0], chances[-1]) == (0, 1)
    assert all(lower < higher for lower, higher in pairwise(chances))

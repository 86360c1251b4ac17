"""`SIMULATION_SEEDS=7 pytest tests/ops/test_simulation.py` runs one seed, and `0-99` a range."""

import logging
import os

import pytest

from games.features.queue.models import Ticket
from games.repair.audit import audit_game
from tests.ops.simulation import KINDS, Simulation
from tests.support.logs import moves_of, row_of
from tests.support.play import game_id

FIRST, _, LAST = os.environ.get("SIMULATION_SEEDS", "0-3").partition("-")
SEEDS = [
    pytest.param(seed, marks=[pytest.mark.slow] if seed > 1 else [])
    for seed in range(int(FIRST), int(LAST or FIRST) + 1)
]

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("casual_queue")]


@pytest.fixture
def four(ada, bo, cy, outsider):
    return [ada, bo, cy, outsider]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_ends_whole_however_its_messages_travel(seed, four, club, clock, caplog):
    print(f"To repeat this: SIMULATION_SEEDS={seed} pytest {os.path.relpath(__file__)}")

    kind = KINDS[seed % len(KINDS)]

    with pytest.MonkeyPatch.context() as patch:
        simulation = Simulation(seed, clock, patch)
        game, players = simulation.play(kind, four, club)

    assert [each.exc_info for each in caplog.records if each.levelno >= logging.ERROR] == []
    assert row_of(game).get().status == "finished"
    assert audit_game(game_id(game)).fault == ""
    moves = moves_of(game)
    assert [move["turn"] for move in moves] == list(range(1, len(moves) + 1))
    acknowledged = [move for player in players for move in player.acknowledged]
    assert all(move.items() <= moves[move["turn"] - 1].items() for move in acknowledged)
    by_players = {move["turn"] for move in moves if move["by"] == "player"}
    assert by_players == {move["turn"] for move in acknowledged}
    tickets = list(Ticket.objects.values_list("game", flat=True))
    assert tickets == [game_id(game)] * (len(players) if kind == "queue" else 0)
    # Each mishap, to requests and answers; and to tasks, which four people may never need.
    assert len(+simulation.network.happened) >= (6 if len(players) == 4 else 9)


def test_a_seed_plays_the_same_game_again(four, club, clock):
    def opening():
        with pytest.MonkeyPatch.context() as patch:
            simulation = Simulation(5, clock, patch)
            game, _ = simulation.play("duo", four, club, until=lambda view: view["version"] > 40)
        row_of(game).update(sweep_at=None)  # or the next run would play this table too
        return moves_of(game)

    assert opening() == opening()

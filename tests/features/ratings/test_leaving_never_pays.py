"""Whatever the other three do, nobody is rated better for leaving or going away than for staying.

Each case is a plot: who leaves, goes away or comes back at which turn. It is played once with one
seat staying throughout, and again with that seat going at some turn. Cards and moves are the same
in all of them, so the only difference is the going.
"""

from collections import Counter
from random import Random

import pytest

from games.audit.checker import audit_log
from games.engine.commands import Leave, Look, Resume
from games.engine.events import chained
from games.engine.seats import SEATS, TEAMS, team_of
from games.features.ratings.skill import Skill, after_game
from games.lobby.arranging import FORFEIT_AFTER
from tests.engine.table import GAME_ID, Table

pytestmark = pytest.mark.once
TURNS = 2 * 56


def act(table, seat, deed, absent):
    if table.state.over or seat not in table.state.present:
        return
    if deed == "goes away":
        absent.add(seat)
    else:
        absent.discard(seat)
        table.do(Leave(seat) if deed == "leaves" else Resume(seat))


def played(seed, terms, plot):
    table = Table(seed, mode="table", max_hands=2, queued=True, rated=True, **terms)
    absent, to_come = set(), sorted(plot, reverse=True)
    for seat in SEATS:
        table.do(Look(seat))  # one who never looks has seen nothing to run from
    while not table.state.over:
        while to_come and to_come[-1][0] <= table.state.turn_number:
            act(table, *to_come.pop()[1:], absent)
        if not table.state.over:
            # Nobody's bid is blind, so a move is the same whoever makes it.
            table.rng = Random(f"{seed} {table.state.turn_number}")
            waits = table.state.to_move in absent or table.state.paused
            table.wait() if waits else table.move()
    return table


def gain(table, seat):
    before = dict.fromkeys(SEATS, Skill())
    return after_game(table.state, before).get(seat, Skill()).mu - Skill().mu


@pytest.mark.parametrize("first_seed", range(0, 150, 50))
def test_nobody_does_better_by_leaving_than_by_staying(first_seed):
    endings = Counter()
    for seed in range(first_seed, first_seed + 50):
        rng = Random(seed)
        me, *others = rng.sample(SEATS, 4)
        pairs = tuple(team for team in TEAMS if rng.random() < 0.3)
        covered = tuple(s for s in SEATS if team_of(s) not in pairs and rng.random() < 0.7)
        terms = {"pairs": pairs, "covered": covered, "forfeit_after": FORFEIT_AFTER}
        terms["blind_nil"] = False
        plot = [
            (rng.randint(1, 60), seat, rng.choice(["leaves", "goes away"]))
            for seat in others
            if rng.random() < 0.75
        ]
        # Whoever comes back does so in the first hand, before a pause could end the game unseen.
        plot += [(rng.randint(1, 56), rng.choice(others), "comes back")] * rng.randint(0, 1)

        staying = played(seed, terms, plot)
        last_to_go = max((turn for turn, *_ in plot), default=0)
        for turn in (rng.randint(1, TURNS), last_to_go + 1):
            for deed in ("leaves", "goes away"):
                going = played(seed, terms, [*plot, (turn, me, deed)])
                assert gain(going, me) <= gain(staying, me), (seed, me, deed, turn, terms, plot)
                endings[going.state.end_reason] += 1
        audit_log(GAME_ID, chained(GAME_ID, going.events), must_be_over=True)

    assert endings.keys() == {"forfeit", "idle", "max_hands", "no_show"}

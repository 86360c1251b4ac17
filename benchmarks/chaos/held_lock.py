"""Somebody else's transaction holds the rows of a few games, whose players keep trying to move."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psycopg

from benchmarks.chaos.players import Exchange
from benchmarks.chaos.promises import FROZEN_SECONDS, Outage
from benchmarks.chaos.stage import Stage, sampling
from tests.support.play import eventually

MOST_GAMES = 3

# Those whose clocks run out first, as they are the ones that could be timed out unfairly.
_HOLD = """SELECT id::text FROM games_game
    WHERE turn_player = ANY(%s::uuid[]) AND (%s OR deadline > now() + interval '1.5 seconds')
    ORDER BY deadline LIMIT %s FOR UPDATE"""
_WAITING = """SELECT extract(epoch FROM clock_timestamp() - query_start)::float8
    FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND wait_event != 'advisory'
    AND clock_timestamp() - query_start > interval '1 second'"""


@contextmanager
def held_lock(stage: Stage) -> Iterator[None]:
    url, outage = stage.postgres.url, stage.outage
    movers = [
        person.id
        for table in stage.tables
        for seat, person in table.people.items()
        if seat != table.idle
    ]
    no_clocks = not any(table.playing and table.view["turn_seconds"] for table in stage.tables)
    with psycopg.connect(url) as holder, sampling(url, _WAITING) as samples:

        def hold() -> list[str]:
            holder.rollback()
            return [game for (game,) in holder.execute(_HOLD, [movers, no_clocks, MOST_GAMES])]

        outage.only = frozenset(eventually(hold))
        yield
    waits = [[seconds for (seconds,) in sample] for sample in samples]
    outage.broken += nothing_piled_up(waits, len(outage.only))
    outage.notes.append(
        f"{len(outage.only)} games were held, and at most {max(map(len, waits))} backends waited"
    )


@contextmanager
def refusals_watched(stage: Stage) -> Iterator[None]:
    yield
    stage.outage.broken += held_moves_were_refused(stage.outage, stage.room.exchanges)


def nothing_piled_up(waits: Sequence[Sequence[float]], games: int) -> Iterator[str]:
    """`waits` has, for each moment, how long each backend had waited. A game has one request."""
    if (most := max(map(len, waits))) > games:
        yield f"{most} backends waited at once for {games} games"
    if (longest := max(max(each, default=0) for each in waits)) > FROZEN_SECONDS:
        yield f"a backend waited for {longest:.1f} s"


def held_moves_were_refused(outage: Outage, exchanges: Sequence[Exchange]) -> Iterator[str]:
    theirs = [each for each in exchanges if each.game in outage.only and each.is_move]
    during = outage.during(theirs)
    answered = [each for each in during if each.started + each.seconds < outage.off]
    if (seen := {(each.status, each.retry_after) for each in answered}) != {(503, True)}:
        yield f"the held games' moves, as (status, has Retry-After), got {seen}"
    if (slowest := max((each.seconds for each in during), default=0)) > FROZEN_SECONDS:
        yield f"a held game's move waited for {slowest:.1f} s"

"""A failover to a standby that is behind, and a restore. Both lose the latest commits."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from benchmarks.chaos.followers import following
from benchmarks.chaos.stage import Stage
from benchmarks.chaos.tournament import tournament_open
from tests.support import restoring
from tests.support.postgres import Standby

#: At least this much play is lost.
BEHIND_SECONDS = 4


@contextmanager
def failover(stage: Stage) -> Iterator[None]:
    with Standby(stage.postgres) as standby:
        stage.outage.kept_until = time.time()
        standby.fall_behind()
        _play_in_vain(stage)
        with standby.taking_over():
            yield
            stage.room.went_back_at = time.time()


@contextmanager
def restore(stage: Stage) -> Iterator[None]:
    """The processes keep running, with whatever they remember of the newer data."""
    url, file = stage.postgres.url, stage.postgres.log.with_name("backup.dump")
    stage.outage.kept_until = time.time()
    restoring.dump(url, file)
    _play_in_vain(stage)
    with restoring.restoring(url, file):
        yield
        stage.room.went_back_at = time.time()


def _play_in_vain(stage: Stage) -> None:
    stage.outage.lost_from = time.time()
    time.sleep(BEHIND_SECONDS)
    for action in stage.doomed:
        action()


@contextmanager
def witnesses(stage: Stage) -> Iterator[None]:
    with ExitStack() as watching:
        watching.enter_context(tournament_open(stage))
        watching.enter_context(following(stage))
        yield

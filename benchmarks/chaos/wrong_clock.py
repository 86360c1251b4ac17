"""One host's clock is wrong: that of a web process, a worker and the sweeper.

It is faked inside those processes. The run itself, and PostgreSQL, keep the true time.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from benchmarks.chaos.promises import PROMPT_SECONDS, Outage, Stored
from benchmarks.chaos.stage import Stage, read_logs, sampling
from tests.support.cluster import Cluster, Part

BEHIND_SECONDS = -4
#: Longer than any game may stand idle.
AHEAD_SECONDS = 40 * 24 * 60 * 60

_VERSIONS = """SELECT extract(epoch FROM statement_timestamp())::float8,
    json_object_agg(id, version) FROM games_game"""

#: The true time, and each game's version then.
Sample = tuple[float, Mapping[str, int]]


def make_settable(cluster: Cluster) -> None:
    """Call before the cluster starts."""
    _set(cluster, 0)
    settable = {
        "DJANGO_SETTINGS_MODULE": "tests.ops.wrong_clock",
        "WRONG_CLOCK_FILE": str(_file(cluster)),
    }
    for part in _host(cluster):
        part.env = part.env | settable


@contextmanager
def wrong_clock(stage: Stage, seconds: float) -> Iterator[None]:
    said = {part: len(part.output()) for part in _host(stage.cluster)}
    _set(stage.cluster, seconds)
    try:
        yield
    finally:
        _set(stage.cluster, 0)
    for part, before in said.items():
        lines = part.output()[before:].splitlines()
        if not any("WARNING" in line and "clock" in line for line in lines):
            stage.outage.broken.append(f"{part.log.stem} logged no warning of its clock")


@contextmanager
def times_watched(stage: Stage) -> Iterator[None]:
    with sampling(stage.postgres.url, _VERSIONS) as samples:
        yield
    true_times = [row for (row,) in samples]
    for game, log in read_logs(stage.postgres.url).items():
        wrong = [*times_were_true(game, log, true_times), *clocks_ran_out(log, stage.outage)]
        stage.outage.broken += [f"in game {game}, {sentence}" for sentence in wrong[:1]]


def times_were_true(game: str, log: Sequence[Stored], samples: Sequence[Sample]) -> Iterator[str]:
    """So that what the other promises read from the log is so, and no clock ran out early."""
    for (earliest, before), (latest, after) in pairwise(samples):
        for event in log[before.get(game, 0) : after.get(game, 0)]:
            if not earliest - PROMPT_SECONDS <= event.at <= latest + PROMPT_SECONDS:
                yield f"event {event.seq} has a time that is {event.at - latest:+.0f} s out"


def clocks_ran_out(log: Sequence[Stored], outage: Outage) -> Iterator[str]:
    """A busy machine may restart a clock once. One that is restarted again would never run out."""
    turn, restarts = 1, Counter()
    for event in log:
        turn += "by" in event.data
        restarts[turn] += event.type == "clock_restarted" and event.at > outage.struck
    yield from (
        f"turn {turn} had its clock restarted {n} times" for turn, n in restarts.items() if n > 1
    )


def _host(cluster: Cluster) -> list[Part]:
    return [cluster.webs[-1], cluster.workers[-1], *cluster.sweepers]


def _file(cluster: Cluster) -> Path:
    return cluster.webs[0].log.with_name("clock")


def _set(cluster: Cluster, seconds: float) -> None:
    draft = _file(cluster).with_suffix(".new")
    draft.write_text(str(seconds))
    draft.replace(_file(cluster))  # at once, as it is read all the time

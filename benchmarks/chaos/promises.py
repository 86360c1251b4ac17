"""What has to be true afterwards. Each check gives a sentence for each thing that is not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Any, Literal, NamedTuple

from benchmarks.chaos.players import Acknowledged, Exchange

STALL_SECONDS = 10
PROMPT_SECONDS = 2
#: It takes longer to find out that a database is frozen.
FROZEN_SECONDS = 10
#: Moves must have been possible for this much of the end of a clock that runs out.
FAIR_SECONDS = 10
#: An outage shorter than this may go unnoticed.
NOTICED_SECONDS = 3

Down = Literal["web", "redis", "database", "frozen database", "writes", "rows", "clock"]
#: With these down, the service goes on taking moves.
CARRIES_ON = ("redis", "rows", "clock")


class Stored(NamedTuple):
    """An event, as read straight from the database."""

    seq: int
    type: str
    at: float
    data: dict[str, Any]
    hash: str


@dataclass
class Outage:
    """One fault. It was fully on from `on` to `off`, between `struck` and `back`."""

    name: str
    down: Down | None
    blocks_moves: bool = False
    playing: int = 0
    struck: float = 0
    on: float = 0
    off: float = 0
    back: float = 0
    readiness: set[int | None] = field(default_factory=set)
    health: set[int | None] = field(default_factory=set)
    #: The games that it struck, if not all.
    only: frozenset[str] = frozenset()
    #: If it loses commits: those up to the first time must survive, and none from the second does.
    kept_until: float = inf
    lost_from: float = inf
    #: What its own watch found wrong, and what else it has to tell.
    broken: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def may_have_lost(self, at: float) -> bool:
        return self.kept_until <= at < self.off

    def during(self, exchanges: Sequence[Exchange]) -> list[Exchange]:
        return [each for each in exchanges if self.on <= each.started < self.off]


def to_be_kept(
    acknowledged: Sequence[Acknowledged], log: Sequence[Stored], outages: Sequence[Outage]
) -> list[Acknowledged]:
    """All but the moves that came after a standby's or a backup's last moment, and were lost."""
    hashes = {event.hash for event in log}
    return [
        told
        for told in acknowledged
        if told.log_hash in hashes or not any(each.may_have_lost(told.at) for each in outages)
    ]


def moves_are_kept(acknowledged: Sequence[Acknowledged], log: Sequence[Stored]) -> Iterator[str]:
    moves = [event.data for event in log if "by" in event.data]
    if [move["turn"] for move in moves] != list(range(1, len(moves) + 1)):
        yield "its log skips or repeats a turn"
    by_turn = {move["turn"]: move for move in moves}
    hashes = {event.seq: event.hash for event in log}
    for told in acknowledged:
        turn = told.move["turn"]
        # The hash tells a lost move from the same card played again later.
        same_log = hashes.get(told.version) == told.log_hash
        if not (same_log and told.move.items() <= by_turn.get(turn, {}).items()):
            yield f"the log lost what was acknowledged at turn {turn}"
    times_told = Counter(told.move["turn"] for told in acknowledged)
    for move in moves:
        if move["by"] == "player" and times_told[move["turn"]] != 1:
            yield f"turn {move['turn']} was acknowledged {times_told[move['turn']]} times"


def it_ended(log: Sequence[Stored]) -> Iterator[str]:
    if not log or log[-1].type != "game_finished":
        yield "it did not finish"
    elif log[-1].data.get("reason") == "forfeit":
        yield "it was forfeited, though its players never stopped"


def stalls(times: Sequence[float], outages: Sequence[Outage]) -> dict[str, float]:
    """For each fault, the longest that a table stood still from its end until the next fault."""
    longest = {}
    ends = [outage.struck for outage in outages[1:]] + [float("inf")]
    for outage, end in zip(outages, ends, strict=True):
        gaps = (min(later, end) - max(earlier, outage.back) for earlier, later in pairwise(times))
        longest[outage.name] = max(0, max(gaps, default=0))
    return longest


def stall_during(times: Sequence[float], outage: Outage) -> float:
    gaps = (min(later, outage.off) - max(earlier, outage.on) for earlier, later in pairwise(times))
    return max(gaps, default=0)


def answers_were_right(outage: Outage, exchanges: Sequence[Exchange]) -> Iterator[str]:
    if not outage.playing:
        yield "no table was still playing, so it showed nothing"
    if outage.down in (None, "web"):
        return
    during = [each for each in outage.during(exchanges) if each.game not in outage.only]
    limit = FROZEN_SECONDS if outage.down == "frozen database" else PROMPT_SECONDS
    if (slowest := max((each.seconds for each in during), default=0)) > limit:
        yield f"an answer took {slowest:.1f} s"
    if outage.readiness != {200 if outage.down in CARRIES_ON else 503}:
        yield f"/readyz answered {outage.readiness}"
    if outage.health != {200}:
        yield f"/healthz answered {outage.health}"
    if outage.down in CARRIES_ON:
        if not any(each.is_move and each.status == 200 for each in during):
            yield "no move was accepted"
        if failed := [each for each in during if each.status is None or each.status >= 500]:
            yield f"{len(failed)} requests failed"
        return
    answered = [each for each in during if each.started + each.seconds < outage.off]
    if outage.down == "writes":
        if not any(each.status == 200 and not each.is_move for each in answered):
            yield "no read was answered"
        # A move that comes too late is refused before anything is written.
        answered = [each for each in answered if each.is_move and each.status != 409]
    if (seen := {(each.status, each.retry_after) for each in answered}) != {(503, True)}:
        yield f"the answers, as (status, has Retry-After), were {seen}"


def clocks_were_fair(log: Sequence[Stored], outage: Outage) -> Iterator[str]:
    """Judged by when the fault was really on, and not by what the service made of it."""
    if not outage.blocks_moves or outage.off - outage.on < NOTICED_SECONDS:
        return
    since = min(outage.on, outage.lost_from)  # a move that is lost is as good as refused
    for timeout, started, deadline in _timeouts(log):
        lost = min(deadline, outage.off) - max(started, deadline - FAIR_SECONDS, since)
        if lost > 0:
            seat, turn = timeout.data["seat"], timeout.data["turn"]
            yield f"{seat} was timed out at turn {turn}, after {lost:.1f} s with no way to move"


def _timeouts(log: Sequence[Stored]) -> Iterator[tuple[Stored, float, float]]:
    """Each timeout, with the start and the end of the clock that led to it."""
    started, came_back = 0.0, {}
    for event in log:
        if event.data.get("by") == "timeout":
            start = max(started, came_back.get(event.data["seat"], 0))
            yield event, start, min(event.at, start + log[0].data["turn_seconds"])
        if "by" in event.data or event.type in ("hand_dealt", "clock_restarted"):
            started = event.at
        elif event.type == "seat_back":
            came_back[event.data["seat"]] = event.at


def no_server_errors(exchanges: Sequence[Exchange]) -> Iterator[str]:
    statuses = Counter(each.status for each in exchanges if each.status and each.status >= 500)
    for status, count in statuses.items():
        if status != 503:
            yield f"{count} requests were answered with {status}"

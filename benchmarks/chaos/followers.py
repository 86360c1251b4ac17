"""A stream on every table while its history is lost. Half stay open, and half resume later."""

import random
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import httpx

from benchmarks.chaos.players import RETRY_SECONDS, Table
from benchmarks.chaos.promises import STALL_SECONDS, Stored
from benchmarks.chaos.stage import Stage, read_logs
from tests.support import sse
from tests.support.client import API

#: An event's `seq`, type and time, which is enough to tell two histories apart.
Heard = tuple[int, str, float]


class Follower(threading.Thread):
    """It keeps events a batch at a time, and resumes from its last view."""

    def __init__(self, table: Table, http: httpx.Client) -> None:
        super().__init__(daemon=True)
        self.table, self._http = table, http
        self.events: list[Heard] = []
        #: What it held at each reset.
        self.dropped: list[list[Heard]] = []
        self.wanted = threading.Event()
        self.finished = False
        self._held: dict[str, Any] = {"after": 0}
        self.wanted.set()

    def run(self) -> None:
        while self.wanted.wait() and not self.finished:
            with suppress(httpx.TransportError):
                self._listen()
            time.sleep(RETRY_SECONDS)

    def finish(self) -> None:
        self.finished = True
        self.wanted.set()

    def _listen(self) -> None:
        url, batch = f"{random.choice(self.table.room.urls)}{API}{self.table.game}/stream", []
        headers = self.table.people["south"].headers
        with self._http.stream("GET", url, params=self._held, headers=headers) as answer:
            for name, _, data in sse.parse(answer.iter_lines() if answer.is_success else ()):
                if self.finished or not self.wanted.is_set():
                    return
                if name is None:
                    at = datetime.fromisoformat(data["at"]).timestamp()
                    batch.append((data["seq"], data["type"], at))
                elif name == "view":
                    self.events, batch = self.events + batch, []
                    self._held = {"after": data["version"], "log_hash": data["log_hash"]}
                elif name == "reset":
                    self.dropped.append(self.events + batch)
                    self.events, batch, self._held = [], [], {"after": 0}
                elif name == "end":
                    self.wanted.clear()


@contextmanager
def following(stage: Stage) -> Iterator[None]:
    limits = httpx.Limits(max_connections=None)
    with httpx.Client(timeout=30, limits=limits, trust_env=False) as http:
        followers = [Follower(table, http) for table in stage.tables if table.playing]
        stage.doomed.append(lambda: _hang_up(followers[::2]))
        for follower in followers:
            follower.start()
        try:
            yield
            # By now the tables have played on, so a log may be longer than the one that was lost.
            catch_up(followers, read_logs(stage.postgres.url))
        finally:
            for follower in followers:
                follower.finish()
    logs = read_logs(stage.postgres.url)
    for follower in followers:
        game = follower.table.view["id"]
        wrong = stream_was_true(follower.events, follower.dropped, logs[game], stage.outage.back)
        stage.outage.broken += [f"the stream of game {game} {sentence}" for sentence in wrong]
    resets = sum(bool(follower.dropped) for follower in followers)
    stage.outage.notes.append(f"{resets} of {len(followers)} streams reset")


def stream_was_true(
    events: Sequence[Heard], dropped: Sequence[Sequence[Heard]], log: Sequence[Stored], back: float
) -> Iterator[str]:
    real = _as_heard(log)
    if list(events) != real[: len(events)]:
        yield "holds events that are not in the log"
    elif len(events) < sum(event.at < back for event in log):
        yield "never caught up"
    if any(list(held) == real[: len(held)] for held in dropped):
        yield "reset though it had lost nothing"


def _as_heard(log: Sequence[Stored]) -> list[Heard]:
    return [(event.seq, event.type, event.at) for event in log]


def _hang_up(followers: Sequence[Follower]) -> None:
    for follower in followers:
        follower.wanted.clear()


def catch_up(followers: Sequence[Follower], logs: dict[str, list[Stored]]) -> None:
    for follower in followers:
        follower.wanted.set()
    give_up = time.time() + STALL_SECONDS
    for follower in followers:
        goal = _as_heard(logs[follower.table.view["id"]])
        while follower.events[: len(goal)] != goal and time.time() < give_up:
            time.sleep(0.1)

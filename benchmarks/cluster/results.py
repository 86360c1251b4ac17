"""A backend that follows the feed of results through every fault."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import httpx

from tests.support.client import Caller


class FeedReader(threading.Thread):
    def __init__(self, backend: Caller) -> None:
        super().__init__(daemon=True)
        self._backend, self._cursor = backend, "0"
        self._over = threading.Event()
        #: Each result's game and last hash.
        self.read: list[tuple[str, str]] = []

    def run(self) -> None:
        while not self._over.wait(0.5):
            with suppress(httpx.HTTPError):
                self._catch_up()

    def finish(self) -> None:
        self._over.set()
        self.join()
        with suppress(httpx.HTTPError):
            self._catch_up()

    def _catch_up(self) -> None:
        while True:
            answer = self._backend.send("GET", "/service/results", params={"after": self._cursor})
            page = answer.raise_for_status().json()
            self.read += [(each["game"], each["log_hash"]) for each in page["results"]]
            self._cursor = page["cursor"]
            if not page["next"]:
                return


def each_ending_came_once(
    read: Sequence[tuple[str, str]], endings: Mapping[str, str]
) -> Iterator[str]:
    """`endings` has the last hash of each game that is over."""
    times = Counter(read)
    for game, log_hash in endings.items():
        if (count := times.pop((game, log_hash), 0)) != 1:
            yield f"the ending of game {game} came {count} times"
    yield from (f"game {game} did not end as the feed said" for game, _ in times)

"""Tickets that wait through each fault, and must be matched after it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import httpx

from benchmarks.chaos.players import RETRY_SECONDS
from benchmarks.chaos.promises import STALL_SECONDS
from tests.support.client import Caller


class Waiters:
    """Two queue before a fault, each naming a partner who comes only after it."""

    def __init__(self, nobody: Caller) -> None:
        self._four = [nobody.guest() for _ in range(4)]
        self._tickets: list[str] = []

    def queue(self) -> None:
        self._tickets = [self._join(place)["id"] for place in (0, 1)]

    def are_matched(self) -> Iterator[str]:
        """Gives a sentence if they are not. Either way they are then free to queue again."""
        tickets = self._tickets + [self._join(place)["id"] for place in (2, 3)]
        give_up = time.time() + STALL_SECONDS
        while True:
            latest = [ask(player, "GET", "/queue") for player in self._four]
            if all(each.get("game") for each in latest) or time.time() > give_up:
                break
            time.sleep(0.1)
        yield from tickets_were_kept(tickets, latest)
        for player, ticket in zip(self._four, latest, strict=True):
            if game := ticket.get("game"):
                ask(player, "POST", f"/games/{game}/leave")
            ask(player, "DELETE", "/queue")

    def _join(self, place: int) -> Any:
        return ask(self._four[place], "POST", "/queue", {"with": self._four[place ^ 2].id})


def tickets_were_kept(acknowledged: list[str], latest: list[dict[str, Any]]) -> Iterator[str]:
    """The pairs may get a game each: one that has waited long is seated at once, with bots."""
    games = [each.get("game") for each in latest]
    if [each.get("id") for each in latest] != acknowledged:
        yield "a ticket that was acknowledged is gone"
    elif None in games or games[:2] != games[2:]:
        yield f"a pair was not seated together: {[each['status'] for each in latest]}"


def ask(player: Caller, method: str, path: str, body: Any = None) -> Any:
    """Send the same request until it is answered."""
    give_up = time.time() + 3 * STALL_SECONDS
    while time.time() < give_up:
        with suppress(httpx.TransportError):
            answer = player.send(method, path, body)
            if answer.status_code != 503:
                return answer.json() if answer.content else None
        time.sleep(RETRY_SECONDS)
    raise TimeoutError(f"{method} {path} was never answered.")

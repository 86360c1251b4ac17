"""What one stream has been sent, and what is waiting to go."""

import time
from collections.abc import Callable, Collection
from typing import NamedTuple
from uuid import UUID

import orjson
from django.utils import timezone

from clubs.accounts import accounts
from common.api.json import show_time
from games.engine.events import Json

#: Clients are promised one every 15 seconds, and one that falls due waits for the next poll.
HEARTBEAT_SECONDS = 10


def as_message(event: Json) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (event["seq"], orjson.dumps(event))


class Reader(NamedTuple):
    """Who has a stream open: a player, or a program that watches from no seat."""

    id: UUID
    #: Of the secret that opened it.
    digest: str
    #: Of some digests, those that still open a stream.
    still_good: Callable[[Collection[str]], set[str]] = accounts.signed_in
    needs_a_club: bool = True


class Feed:
    """`topic` is the game or player whose changes it follows."""

    def __init__(self, reader: Reader, topic: UUID) -> None:
        self.reader, self.topic = reader, topic
        self.version: int | None = None
        #: Of the last view that was sent.
        self.revision: int | None = None
        #: There is more to read, whether or not anything changes.
        self.behind = False
        self.closed = False
        self._outbox: list[bytes] = []
        self._next_beat = 0.0

    @property
    def has_news(self) -> bool:
        return self.closed or bool(self._outbox)

    @property
    def can_wait(self) -> bool:
        """Whether no turn depends on its next news."""
        return False

    def send(self, name: str, data: Json) -> None:
        self._outbox.append(b"event: %b\ndata: %b\n\n" % (name.encode(), orjson.dumps(data)))

    def send_message(self, message: bytes) -> None:
        self._outbox.append(message)

    def beat(self) -> None:
        """Send a heartbeat if one is due."""
        if time.monotonic() >= self._next_beat and not self.closed:
            self._next_beat = time.monotonic() + HEARTBEAT_SECONDS
            now = show_time(timezone.now())
            self.send("heartbeat", {"version": self.version, "revision": self.revision, "now": now})

    def cut_off(self) -> None:
        """Close without sending what is waiting."""
        self.closed, self._outbox = True, []

    def take(self) -> bytes:
        waiting, self._outbox = self._outbox, []
        return b"".join(waiting)

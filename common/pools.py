"""The web process's threads. Each kind of work has its own, so a move never waits behind a crowd.

A route names its pool in its `pool` attribute, and one of its methods with `on`.
A request that waits for a thread holds none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Pool:
    """With `threads` requests running and `waiting` more queued, one gets a 503."""

    what: str
    threads: int
    waiting: int
    #: The least. It is spread up to three times that, so that a crowd does not come back at once.
    retry_after: int = 2
    #: Threads that are mostly idle connect to the database for each request.
    stays_connected: bool = False


def on(pool: Pool) -> Callable[[Handler], Handler]:
    def mark(handler: Handler) -> Handler:
        vars(handler)["pool"] = pool
        return handler

    return mark


#: Looks, bids, passes and cards are batched on one thread.
MOVES = Pool("moves", 1, waiting=4096, stays_connected=True)
#: All else that is done from a seat, and a move that has to run alone. These may wait for a lock.
AT_TABLES = Pool("requests at tables", 4, waiting=1024, stays_connected=True)
LIGHT = Pool("light requests", 4, waiting=512, stays_connected=True)
#: Refused outright while the games in play are kept waiting.
NEW_GAMES = Pool("new games", 2, waiting=256, retry_after=5, stays_connected=True)
STREAMS = Pool("streams to open", 1, waiting=1024, retry_after=3, stays_connected=True)
EVENTS = Pool("pages of events", 1, waiting=64, stays_connected=True)
#: It never touches the database, so it answers while the other probes wait for one.
LIVENESS = Pool("liveness probes", 1, waiting=64, stays_connected=True)
PROBES = Pool("readiness probes and metrics", 1, waiting=64, stays_connected=True)

# Hashing releases the GIL. The others hold it, so a second thread would only slow moves down.
PASSWORDS = Pool("passwords to check", 2, waiting=32, retry_after=5)
EXPORTS = Pool("exports", 1, waiting=8, retry_after=5)
HINTS = Pool("hints", 1, waiting=32)
REVIEWS = Pool("reviews", 1, waiting=32, retry_after=5)
RECORDS = Pool("records and replays", 1, waiting=64)
# These may wait a few seconds for a provider's keys.
IDENTITIES = Pool("identities to check", 4, waiting=64, retry_after=5)
# Two, so that one long audit or download does not shut the other pages.
ADMIN = Pool("admin pages", 2, waiting=16, retry_after=5)

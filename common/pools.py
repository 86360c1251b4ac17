"""The web process's threads. Heavy work has pools of its own, so a move never waits behind it.

A route names its pool in its `pool` attribute. A request that waits for a thread holds none.
"""

from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Pool:
    """With `threads` requests running and `waiting` more queued, the next gets a 503."""

    what: str
    threads: int
    waiting: float = inf
    retry_after: int = 2

    @property
    def heavy(self) -> bool:
        return self.waiting != inf


#: Looks, bids, passes and cards have a thread to themselves.
MOVES = Pool("moves", 1)
LIGHT = Pool("light requests", 8)
#: It never touches the database, so it answers while the other probes wait for one.
LIVENESS = Pool("liveness probes", 1)
PROBES = Pool("readiness probes and metrics", 1)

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

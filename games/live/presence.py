"""Who has a stream open, on any web process.

Each process writes only its changes, and a row that says that it is alive. So idle streams cost
nothing, and the players of a process that has crashed drop off as its row grows old.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db.models import Q
from django.utils import timezone

from common.db import write_transaction
from games.live.hub import Hub
from games.models import Presence, Streamer

#: A player is online for this long after their last stream.
LINGER = timedelta(minutes=1)
BEAT = timedelta(seconds=5)
#: A process that has not reported for this long holds no streams.
SILENCE = 2 * BEAT + timedelta(seconds=2)


def online(player_ids: Collection[UUID]) -> set[UUID]:
    """Those who have had a stream open in the last minute."""
    since = timezone.now() - LINGER
    return _those(player_ids, _held_since(since) | Q(left_at__gte=since))


def connected(player_ids: Collection[UUID]) -> set[UUID]:
    """Those who have one open now."""
    return _those(player_ids, _held_since(timezone.now() - SILENCE))


def _held_since(moment: datetime) -> Q:
    return Q(left_at=None, streamer__seen_at__gte=moment)


def _those(player_ids: Collection[UUID], condition: Q) -> set[UUID]:
    found = Presence.objects.filter(condition, player_id__in=player_ids)
    return set(found.values_list("player_id", flat=True))


class Reporter:
    """Keeps one process's rows up to date."""

    def __init__(self, hub: Hub) -> None:
        self._hub, self._id = hub, uuid4()
        self._reports, self._reported_at = 0, timezone.now()
        self._unwritten: set[UUID] = set()

    def report(self) -> None:
        """A job. What it fails to write is kept for its next turn."""
        self._unwritten |= self._hub.take_comers_and_goers()
        now = timezone.now()
        if not (self._unwritten or (self._reports and now - self._reported_at >= BEAT)):
            return
        with write_transaction():
            beat = {"seen_at": now, "reports": self._reports + 1}
            if not Streamer.objects.filter(pk=self._id, reports=self._reports).update(**beat):
                self._start_afresh(now)
            rows = [
                Presence(
                    player_id=each,
                    streamer_id=self._id,
                    left_at=None if self._hub.streams_of(each) else now,
                )
                for each in self._unwritten
            ]
            Presence.objects.bulk_create(
                rows,
                500,
                update_conflicts=True,
                update_fields=["left_at"],
                unique_fields=["player_id", "streamer"],
            )
            Presence.objects.filter(streamer=self._id, left_at__lt=now - LINGER).delete()
        self._reports, self._reported_at, self._unwritten = self._reports + 1, now, set()

    def _start_afresh(self, now: datetime) -> None:
        """At the first stream, or once the database no longer holds what was last written."""
        Streamer.objects.filter(Q(pk=self._id) | Q(seen_at__lt=now - LINGER)).delete()
        Streamer.objects.create(pk=self._id, seen_at=now, reports=self._reports + 1)
        self._unwritten |= self._hub.readers()

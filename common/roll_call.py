"""Each process says which of its parts are working, so that the admin can show what is alive."""

import os
import socket
import time
from collections import defaultdict
from datetime import timedelta
from functools import cache
from importlib import metadata
from math import inf
from uuid import UUID, uuid4

from django.db.models import Q
from django.utils import timezone

from common.db import write_transaction
from common.models import Process

EVERY_SECONDS = 5
#: Three answers missed.
SILENCE = timedelta(seconds=3 * EVERY_SECONDS + 2)
KEPT = timedelta(days=1)

_beats: dict[str, float] = {}
_answered: dict[str, float] = {}
_ids: defaultdict[str, UUID] = defaultdict(uuid4)


@cache
def version() -> str:
    return metadata.version("spades-api")


def beat(part: str) -> None:
    """From the part's own loop, so that one which is stuck falls silent."""
    _beats[part] = time.monotonic()


def parts() -> list[str]:
    """Those that have begun to work in this process."""
    return list(_beats)


def answer() -> None:
    """A job for every second, which writes only for a part whose answer is due."""
    moment = time.monotonic()
    working = [
        part
        for part, at in list(_beats.items())
        if moment - at < EVERY_SECONDS <= moment - _answered.get(part, -inf)
    ]
    if not working:
        return
    now = timezone.now()
    with write_transaction():
        for part in working:
            if not Process.objects.filter(pk=_ids[part]).update(seen_at=now):
                Process.objects.filter(seen_at__lt=now - KEPT).delete()
                own = {"host": socket.gethostname(), "pid": os.getpid(), "version": version()}
                Process.objects.create(pk=_ids[part], part=part, started_at=now, seen_at=now, **own)
    _answered.update(dict.fromkeys(working, moment))


def alive() -> Q:
    return Q(seen_at__gte=timezone.now() - SILENCE)

"""The loop that finds what is overdue. Deadlines live in the database, not in the broker."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import count
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import Min
from django.utils import timezone

from common.db import refresh_connection, write_transaction
from games import notify
from games.models import Game
from games.services import schedule
from games.services.changes import LEASE_MILLIS
from games.services.features import FEATURES

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
TICKS_BETWEEN_FEATURE_SWEEPS = 5
BATCH = 200
#: With this many tasks waiting no worker is taking any, and more would only fill Redis.
BACKLOG = 2000


def run(stop: threading.Event, on_tick: Callable[[], object] = lambda: None) -> None:
    """Sweep until `stop` is set. Any number of sweepers may run at once."""
    for tick in count():
        pause = TICK_SECONDS
        try:
            refresh_connection()
            sweep_games()
            if tick % TICKS_BETWEEN_FEATURE_SWEEPS == 0:
                for feature in FEATURES:
                    feature.sweep()
            on_tick()
        except (OperationalError, InterfaceError) as error:
            logger.warning("The database did not answer: %s", type(error).__name__)
            pause = 1
        except Exception:
            logger.exception("A sweep failed")
            pause = 1
        if stop.wait(pause):
            return


def sweep_games() -> None:
    for game_id, turn in _claim_overdue():
        if not notify.queue_step(game_id, turn):
            # With the broker away no worker can be asked, and the table must not stall.
            _apart(game_id, partial(schedule.step, game_id, turn))


def longest_wait() -> float:
    """The seconds for which the most overdue game has waited for the server."""
    now = timezone.now()
    # `sweep_at` has the index, and is never more than a lease ahead for a game that is due.
    leased = Game.objects.filter(sweep_at__lte=now + timedelta(milliseconds=2 * LEASE_MILLIS))
    oldest = leased.aggregate(oldest=Min("due_at"))["oldest"] or now
    return max(0.0, (now - oldest).total_seconds())


def _claim_overdue() -> list[tuple[UUID, int]]:
    now = timezone.now()
    overdue = Game.objects.filter(sweep_at__lte=now)
    if not overdue.exists():
        return []  # the usual case, and on SQLite it needs no write lock
    if notify.backlog() >= BACKLOG:
        return []
    with write_transaction():
        free = overdue.select_for_update(skip_locked=True, no_key=True).order_by("sweep_at")
        claimed = list(free.values_list("pk", "turn_number")[:BATCH])
        lease = now + timedelta(milliseconds=LEASE_MILLIS)
        Game.objects.filter(pk__in=[pk for pk, _ in claimed]).update(sweep_at=lease)
    return claimed


def _apart(game_id: UUID, action: Callable[[], object]) -> None:
    """One game that raises must not hold up the rest."""
    try:
        action()
    except (OperationalError, InterfaceError):
        raise  # not this game's doing, and the rest would fare no better
    except Exception:
        logger.exception("A game could not be swept", extra={"game": str(game_id)})

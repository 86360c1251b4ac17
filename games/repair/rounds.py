"""Auditing each game by itself once it is over, in the background, giving way to play."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import F, Sum
from django.utils import timezone

from common.db import write_transaction
from games.engine.events import Json
from games.hooks import Examiner
from games.models import FAILED_AUDIT, UNAUDITED, Day, Game
from games.repair.audit import Paced, Verdict, audit_game

logger = logging.getLogger(__name__)

#: It rests this many times as long as it works, so it takes a tenth of a core.
REST = 9
#: A failed game is audited again after this, so that the alarm stops once it has been mended.
AGAIN = timedelta(minutes=10)
#: The longest that it holds Python's lock at a stretch.
_SPELL_SECONDS = 0.002


def audit_next(*, behind: Callable[[], bool] = lambda: False) -> float | None:
    """A chore. The newest game goes first, so none waits for those from before an upgrade."""
    again = Game.objects.filter(FAILED_AUDIT, audited_at__lt=timezone.now() - AGAIN)
    for due in (again.order_by("audited_at"), Game.objects.filter(UNAUDITED).order_by("-ended_at")):
        if (game_id := due.values_list("pk", flat=True).first()) and not behind():
            check(game_id, _giving_way)
            return 0.1
    return None


def check(game_id: UUID, paced: Paced = iter) -> None:
    try:
        verdict = audit_game(game_id, paced=paced)
        record(verdict)
    except (InterfaceError, OperationalError):
        raise  # the database's trouble, and not this game's
    except Exception:  # or one game would hold up all the others for good
        logger.exception("A game could not be audited", extra={"game": str(game_id)})
        record(verdict := Verdict(game_id, "The audit broke down."))
    if not verdict.ok:
        logger.error("A game failed its audit", extra={"game": str(game_id)})


def record(verdict: Verdict) -> None:
    """On the game, if it is over. The examiners go first, so that a crash only repeats them."""
    game, now = Game.objects.filter(pk=verdict.game_id).exclude(ended_at=None), timezone.now()
    if verdict.ok and game.exclude(audited_at__isnull=False, audit_failed=False).exists():
        for examiner in Examiner.all():
            examiner.examine(verdict.game_id)
    outcome = {"audited_at": now, "audit_failed": not verdict.ok}
    with write_transaction():
        if game.filter(audited_at=None, audit_failed=False).update(**outcome):
            today = Day.objects.get_or_create(day=now.date())[0]
            Day.objects.filter(pk=today.pk).update(audits=F("audits") + 1)
        else:
            game.update(**outcome)


def checked() -> int:
    """How many games have been audited."""
    return int(Day.objects.aggregate(all=Sum("audits", default=0))["all"])


def _giving_way(events: Iterable[Json]) -> Iterator[Json]:
    began = time.thread_time()
    for event in events:
        yield event
        if (worked := time.thread_time() - began) > _SPELL_SECONDS:
            time.sleep(min(worked * REST, 0.2))
            began = time.thread_time()

"""The Celery tasks."""

import logging
from uuid import UUID

from celery import shared_task
from django.db import InterfaceError, OperationalError

from common.db import refresh_connection
from games.notify import STEP_TASK
from games.services import schedule

logger = logging.getLogger(__name__)


@shared_task(name=STEP_TASK, ignore_result=True)
def step(game_id: str, turn: int) -> None:
    """Never retried: if it fails or is lost, the sweeper queues another."""
    where = {"game": game_id, "turn": turn}
    try:
        refresh_connection()
        schedule.step(UUID(game_id), turn)
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database did not answer: %s", error, extra=where)
    except Exception:
        logger.exception("A step failed", extra=where)

"""The Celery tasks."""

import logging
from contextlib import suppress
from uuid import UUID

from celery import shared_task
from django.db import InterfaceError, OperationalError

from clubs.accounts import mail
from common.db import outages, refresh_connection
from games.notify import MAIL_TASK, PLAY_TASK
from games.scheduling import schedule, uptime

logger = logging.getLogger(__name__)


@shared_task(name=PLAY_TASK, ignore_result=True)
def play_due(game_ids: list[str], asked_at: int = 0) -> None:
    """Never retried: if it fails or is lost, the sweeper sends another."""
    try:
        refresh_connection()
        schedule.play_due([UUID(each) for each in game_ids], asked_at)
    except (OperationalError, InterfaceError) as error:
        outages.report(error)
        with suppress(OperationalError, InterfaceError):
            uptime.share_disk_failure()
    except Exception:
        logger.exception("A task failed")


@shared_task(name=MAIL_TASK, ignore_result=True)
def send_mail() -> None:
    """It has no arguments: the addresses are in the database, and the codes are not yet made."""
    mail.start_sending()

"""The sweeper's part in mail: it asks a worker to send what is due."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from clubs.accounts import mail
from clubs.models import MailCode
from games import notify
from games.hooks import Feature
from games.scheduling.sweeper import BACKLOG


class Mailing(Feature):
    def sweep(self) -> None:
        waiting = settings.MAIL_IS_ON and mail.due().exists() and notify.backlog() < BACKLOG
        if waiting and not notify.queue(notify.MAIL_TASK):
            mail.start_sending()  # with the broker away no worker can be asked

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        return {"codes": MailCode.objects.filter(expires_at__lte=now)}

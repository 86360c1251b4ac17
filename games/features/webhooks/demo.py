"""A webhook whose receiver failed, and then said that it was gone. It sends nothing."""

from datetime import timedelta

from django.utils import timezone

from games.features.webhooks import messages, operating
from games.features.webhooks.models import Attempt
from games.models import Game
from games.play.endings import result_of


def fail() -> None:
    webhook = operating.add(url="https://backend.example/spades", types=["game.ended"])
    for game in Game.objects.filter(mode="duo", status="finished"):
        messages.store([webhook], "game.ended", result_of(game.pk))
    webhook.message_set.update(due_at=None, failures=1)
    for hours_ago, message in enumerate(webhook.message_set.all(), 1):
        at, status = timezone.now() - timedelta(hours=hours_ago), 410 if hours_ago == 1 else 500
        Attempt.objects.create(message=message, at=at, millis=84, status=status)
    operating.switch_off(webhook, gone=True)

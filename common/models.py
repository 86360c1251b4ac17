"""What the service knows of its own time and processes, and of what its staff have done."""

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.utils import timezone

PARTS = ("web", "worker", "sweeper")


class Clock(models.Model):
    """One row, which ties the service's time to the database's clock. All is in seconds."""

    ahead = models.FloatField()  # the service's time, less the database's
    seen_at = models.FloatField()  # the service's time when this was written
    stepped_at = models.FloatField()  # and when the database's clock last stepped

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.ahead} seconds ahead of the database"


class Outage(models.Model):
    """A time in which no move could be taken: in any game, or in one that was locked."""

    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)
    game_id = models.UUIDField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Down from {self.began_at} to {self.ended_at}"


class HistoryEntry(models.Model):
    """One change by a member of staff, or by a key. Django's own log has no place for a key."""

    action_time = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    key_name = models.CharField(max_length=64, blank=True)
    content_type = models.ForeignKey(ContentType, models.CASCADE, related_name="+", db_index=False)
    object_id = models.TextField(db_index=True)
    object_repr = models.CharField(max_length=200)
    change_message = models.TextField()  # with players by id, so that an erased name is gone
    details = models.TextField(blank=True)  # names and reasons, which are erased with a player

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.change_message


class Process(models.Model):
    """One part of the service in one running process. `serve` has a row for each of the three."""

    id = models.UUIDField(primary_key=True, editable=False)
    part = models.CharField(max_length=8, choices=[(each, each.title()) for each in PARTS])
    host = models.CharField(max_length=255)
    pid = models.IntegerField("process id")
    version = models.CharField(max_length=32)
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField("last seen")

    class Meta:
        default_permissions = ("view",)
        verbose_name_plural = "processes"

    def __str__(self) -> str:
        return f"{self.part.title()} {self.pid}"

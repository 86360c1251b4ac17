"""What the service knows of its own time."""

from django.db import models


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

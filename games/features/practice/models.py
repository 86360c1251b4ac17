"""The one thing about a practice game that its log does not say."""

from django.db import models

from games.models import Game


class SealedRetry(models.Model):
    """A retry of a game that is sealed. It holds the same cards, so it is sealed for as long."""

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="+")
    origin = models.ForeignKey(Game, models.PROTECT, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sealed retry of {self.origin_id}"

"""Keys, what they have attached to games, and the feed."""

from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from clubs.models import Repeatable
from common.api.fields import NAME_LENGTH
from games.models import Game

#: What each allows.
SCOPES = {
    "read": "Read players, games and the feed",
    "players": "Make, change and delete players",
    "tokens": "Act as any player who has an external id",
    "games": "Arrange games",
    "moderate": "Suspend players, end and void games, and read and close reports",
}


class Key(models.Model):
    """Only a hash of the secret is kept."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        ordering = ("created_at",)
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(revoked_at=None), name="one_live_key_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class KeyedRequest(Repeatable):
    # By name, so that a request which is repeated after its key was replaced is still known.
    key_name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["key_name", "key"], name="one_keyed_request")
        ]


class GameMetadata(models.Model):
    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="+")
    text = models.TextField()  # a JSON object

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Metadata of {self.game_id}"


class FeedEntry(models.Model):
    """One place in the feed. They are added under `games.store.results.lock`, and never change."""

    position = models.BigIntegerField(primary_key=True)  # from 1, with no gap
    game = models.ForeignKey(Game, models.PROTECT, related_name="+", db_index=False)
    void = models.BooleanField()
    mark = models.CharField(max_length=16)  # a hash of this entry and all before it

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["game", "void"], name="once_in_the_feed")]

    def __str__(self) -> str:
        return f"{self.position}-{self.mark}"

"""Who has asked whom to be friends."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from clubs.models import Player


class FriendStatus(models.TextChoices):
    FRIEND = "friend"
    SENT = "sent"
    RECEIVED = "received"


class FriendRequest(models.Model):
    """`player` wants `other` as a friend. Two friends have a row each way, both accepted."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    asked_at = models.DateTimeField(default=timezone.now)
    accepted_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(default=False)  # from `other`, who blocked `player` at the time

    class Meta:
        default_permissions = ("view",)
        indexes = [models.Index(fields=["other", "accepted_at"], name="friend_requests_received")]
        constraints = [
            models.UniqueConstraint(fields=["player", "other"], name="one_friend_request")
        ]

    def __str__(self) -> str:
        return f"Friend request {str(self.id)[:8]}"

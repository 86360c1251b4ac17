"""Invites, and what the lobby keeps about a table."""

from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from clubs.models import Club, Player
from games.models import Game


class InviteStatus(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class InviteQuerySet(models.QuerySet["Invite"]):
    def with_status(self, *statuses: str) -> "InviteQuerySet":
        """By the status as of now: an invite has expired on time, whether or not it is marked."""
        lapsed = Q(status=InviteStatus.PENDING, expires_at__lte=timezone.now())
        marked = Q(status__in=statuses)
        return self.filter(
            marked | lapsed if InviteStatus.EXPIRED in statuses else marked & ~lapsed
        )

    def shown(self) -> "InviteQuerySet":
        return self.select_related("club", "host", "player")


class Invite(models.Model):
    """An offer of a seat. Whoever changes one locks its game first."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    game = models.ForeignKey(Game, models.PROTECT, related_name="invites")
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="invites")
    host = models.ForeignKey(Player, models.PROTECT, related_name="sent_invites", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="invites", db_index=False)
    seat = models.CharField(max_length=8, default="north")
    # The game's own never change, so an invite can be shown without loading the game.
    rules = models.JSONField()
    turn_seconds = models.IntegerField()  # 0 for no clock
    status = models.CharField(max_length=16, choices=InviteStatus, default=InviteStatus.PENDING)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    objects = InviteQuerySet.as_manager()

    class Meta:
        app_label = "games"  # its table, its permissions and its history were released under it
        indexes = [
            models.Index(fields=["host", "closed_at"], name="invites_sent"),
            models.Index(fields=["player", "closed_at"], name="invites_received"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "seat"],
                condition=Q(status="pending"),
                name="one_open_invite_a_seat",
            )
        ]

    def __str__(self) -> str:
        return f"Invite {str(self.id)[:8]}"

    @property
    def status_now(self) -> str:
        lapsed = self.status == InviteStatus.PENDING and self.expires_at <= timezone.now()
        return str(InviteStatus.EXPIRED if lapsed else self.status)


class TableCode(models.Model):
    """How a `table` is found, until its game is over."""

    code = models.CharField(primary_key=True, max_length=16)
    game = models.OneToOneField(Game, models.PROTECT, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.code


class Removal(models.Model):
    """The host sent this player away, and they cannot join again."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} (removed)"


class Rematch(models.Model):
    """The latest table that was opened to play `of` again."""

    of = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="+")
    game = models.OneToOneField(Game, models.PROTECT, related_name="+")
    number = models.IntegerField(default=1)  # how many have been opened

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Rematch of {self.of}"

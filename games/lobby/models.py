"""Invites, tickets for the queue, and what the lobby keeps about a table."""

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


class TicketStatus(models.TextChoices):
    WAITING = "waiting"
    MATCHED = "matched"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class TicketQuerySet(models.QuerySet["Ticket"]):
    def with_status(self, status: str) -> "TicketQuerySet":
        """By the status as of now: a ticket has expired on time, whether or not it is marked."""
        if status == TicketStatus.WAITING:
            return self.filter(status=status, expires_at__gt=timezone.now())
        lapsed = Q(status=TicketStatus.WAITING, expires_at__lte=timezone.now())
        marked = Q(status=status)
        return self.filter(marked | lapsed if status == TicketStatus.EXPIRED else marked)

    def waiting(self) -> "TicketQuerySet":
        return self.with_status(TicketStatus.WAITING)


class Ticket(models.Model):
    """A place in the queue, in the order of `pk`.

    Whoever opens or closes one locks its player, or else the game that it is matched to.
    """

    public_id = models.UUIDField("id", unique=True, default=uuid4, editable=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    partner = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    preset = models.CharField(max_length=16)
    rated = models.BooleanField()
    rating = models.IntegerField(default=0)  # the player's, on joining a rated queue
    device = models.UUIDField(null=True)  # the `public_id` of the token that last asked
    status = models.CharField(max_length=16, choices=TicketStatus, default=TicketStatus.WAITING)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    kept_until = models.DateTimeField(null=True)  # the same request until then reopens it
    # Once it is matched:
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="tickets")
    team = models.CharField(max_length=16, blank=True)
    game_is_rated = models.BooleanField(default=False)
    forfeited_at = models.DateTimeField(null=True)

    objects = TicketQuerySet.as_manager()

    class Meta:
        default_permissions = ("view",)
        indexes = [
            models.Index(fields=["player", "closed_at"], name="tickets_of_a_player"),
            models.Index(fields=["player", "id"], name="latest_ticket"),
            models.Index(fields=["id"], condition=Q(status="waiting"), name="waiting_tickets"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["player"], condition=Q(status="waiting"), name="one_waiting_ticket"
            )
        ]

    def __str__(self) -> str:
        return f"Ticket {str(self.public_id)[:8]}"

    @property
    def status_now(self) -> str:
        lapsed = self.status == TicketStatus.WAITING and self.expires_at <= timezone.now()
        return str(TicketStatus.EXPIRED if lapsed else self.status)

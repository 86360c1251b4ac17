from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from clubs.models import Player
from games.models import Game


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
        app_label = "lobby"  # it was released under that label, so its migrations are there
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

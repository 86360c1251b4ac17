"""The event log, the projections made from it, and invites."""

from typing import get_args
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from clubs.models import Club, Player
from games.engine.seats import Team
from games.engine.settings import Mode
from games.engine.state import Status


def _choices(words: object) -> list[tuple[str, str]]:
    return [(word, word.replace("_", "-").title()) for word in get_args(words)]


class Game(models.Model):
    """The row that a game's writers lock, and a projection of its log."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="games", db_index=False)
    idempotency_key = models.CharField(max_length=255, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)

    # From here on, everything is written with the events and can be rebuilt from them.
    host = models.ForeignKey(Player, models.PROTECT, related_name="hosted_games", db_index=False)
    partner = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="partnered_games", db_index=False
    )
    mode = models.CharField(max_length=8, choices=_choices(Mode))
    deuces = models.BooleanField(default=False)
    jokers = models.BooleanField(default=False)
    status = models.CharField(max_length=16, choices=_choices(Status))
    winner = models.CharField(max_length=16, choices=_choices(Team), blank=True)
    north_south_score = models.IntegerField(default=0)
    east_west_score = models.IntegerField(default=0)
    hand_number = models.IntegerField(default=0)
    turn_number = models.IntegerField(default=1)
    turn_player = models.UUIDField(null=True)  # the person who is being waited for
    version = models.IntegerField(default=0)
    log_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    # When the sweeper steps in: `due_at`, or later while a queued task holds the lease.
    sweep_at = models.DateTimeField(null=True)
    # The state as JSON, hidden cards included. Empty means: replay the log.
    snapshot = models.TextField(blank=True)
    scoresheet = models.TextField(blank=True)
    checksum = models.BigIntegerField(default=0)  # of those two, so that damage is never believed

    class Meta:
        indexes = [
            models.Index(fields=["host", "-created_at"], name="games_hosted"),
            models.Index(
                fields=["partner", "-created_at"],
                condition=Q(partner__isnull=False),
                name="games_partnered",
            ),
            models.Index(
                fields=["club", "-created_at"], condition=Q(club__isnull=False), name="club_games"
            ),
            models.Index(
                fields=["sweep_at"], condition=Q(sweep_at__isnull=False), name="games_to_sweep"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["host", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_game_a_key",
            )
        ]

    def __str__(self) -> str:
        return f"Game {str(self.id)[:8]}"


class Event(models.Model):
    """The truth. Only `games.store.log` writes it, and triggers refuse to change it."""

    pk = models.CompositePrimaryKey("game", "seq")
    game = models.ForeignKey(Game, models.PROTECT, related_name="events", db_index=False)
    seq = models.IntegerField()
    type = models.CharField(max_length=32)
    at = models.DateTimeField()
    data = models.JSONField()
    hash = models.CharField(max_length=64)
    turn = models.IntegerField(null=True)  # a move's, copied from `data` to be found and unique

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["game", "turn"], condition=Q(turn__isnull=False), name="one_move_a_turn"
            )
        ]

    def __str__(self) -> str:
        return f"{self.seq} {self.type}"


class Standing(models.Model):
    """A projection: one player's finished games in one club, or outside any."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="standings")
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+", db_index=False)
    games = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    hands = models.IntegerField(default=0)
    contracts = models.IntegerField(default=0)
    contracts_made = models.IntegerField(default=0)
    nils = models.IntegerField(default=0)
    nils_made = models.IntegerField(default=0)
    bags = models.IntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["club", "player"], name="one_standing_a_club"),
            models.UniqueConstraint(
                fields=["player"], condition=Q(club=None), name="one_standing_outside_clubs"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.wins} of {self.games}"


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
    """An offer of North's seat. Whoever changes one locks its game first."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    game = models.ForeignKey(Game, models.PROTECT, related_name="invites")
    club = models.ForeignKey(Club, models.PROTECT, related_name="invites")
    host = models.ForeignKey(Player, models.PROTECT, related_name="sent_invites")
    player = models.ForeignKey(Player, models.PROTECT, related_name="invites")
    # The game's own never change, so an invite can be shown without loading the game.
    rules = models.JSONField()
    turn_seconds = models.IntegerField()
    status = models.CharField(max_length=16, choices=InviteStatus, default=InviteStatus.PENDING)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    objects = InviteQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["game"], condition=Q(status="pending"), name="one_open_invite"
            )
        ]

    def __str__(self) -> str:
        return f"Invite {str(self.id)[:8]}"

    @property
    def status_now(self) -> str:
        lapsed = self.status == InviteStatus.PENDING and self.expires_at <= timezone.now()
        return str(InviteStatus.EXPIRED if lapsed else self.status)

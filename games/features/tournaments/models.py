"""A tournament's row is locked, after any game's, to change it or anything that belongs to it."""

from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from clubs.models import Club, Player
from common.api.fields import NAME_LENGTH
from games.engine.deal import commitment
from games.engine.seats import SEATS, Seat
from games.models import Game

#: The key of `{"id", "board"}` in the labels of a board's game.
LABEL = "tournament"
#: Sets of deals are numbered. Ranked play has those from FIRST_SET up.
GUESTS_SET, FIRST_SET = 0, 1


class Status(models.TextChoices):
    UPCOMING = "upcoming"
    OPEN = "open"
    CLOSED = "closed"
    CANCELLED = "cancelled"


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def with_status(self, *statuses: str) -> "TournamentQuerySet":
        now = timezone.now()
        tests: dict[str, Q] = {
            Status.UPCOMING: Q(opens_at__gt=now),
            Status.OPEN: Q(opens_at__lte=now, closed_at=None, cancelled_at=None),
            Status.CLOSED: Q(closed_at__isnull=False, cancelled_at=None),
            Status.CANCELLED: Q(cancelled_at__isnull=False),
        }
        return self.filter(Q(*(tests[each] for each in statuses), _connector=Q.OR))

    def visible_to(self, player: Player) -> "TournamentQuerySet":
        return self.filter(Q(club=None) | Q(club__in=player.memberships.current().values("club")))

    def locked(self) -> "TournamentQuerySet":
        return self.select_for_update(no_key=True)


class Tournament(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=NAME_LENGTH)
    day = models.DateField(null=True, unique=True)  # of a daily, which has no club
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+")
    creator = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    preset = models.CharField(max_length=16)
    options = models.JSONField(default=dict)  # the rules chosen on top of the preset
    board_count = models.IntegerField("boards")
    sets = models.IntegerField("sets of ranked deals", default=1)
    commitments = models.JSONField(default=list)  # the first set's, once everyone may see them
    secret = models.CharField(max_length=64)  # the bots' randomness comes from it
    created_at = models.DateTimeField(default=timezone.now)
    opens_at = models.DateTimeField()
    closes_at = models.DateTimeField()  # from then on no board is begun
    stops_at = models.DateTimeField()  # when the boards still in play are stopped
    renewals_left = models.IntegerField(default=3)  # how often an outage may yet put that off
    closed_at = models.DateTimeField(null=True)  # when the standings became final
    cancelled_at = models.DateTimeField(null=True)
    sweep_at = models.DateTimeField(null=True)  # when there is next par to play, or the close
    entered = models.IntegerField("entrants", default=0)
    ranked = models.IntegerField(default=0)
    revision = models.BigIntegerField(default=0)  # rises whenever one of its Attempts changes

    objects = TournamentQuerySet.as_manager()

    class Meta:
        default_permissions = ("view",)
        indexes = [
            models.Index(
                fields=["sweep_at"],
                condition=Q(sweep_at__isnull=False),
                name="tournaments_to_sweep",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> Status:
        """It stays open after `closes_at` for as long as closing it takes."""
        if self.cancelled_at:
            return Status.CANCELLED
        if self.closed_at:
            return Status.CLOSED
        return Status.UPCOMING if timezone.now() < self.opens_at else Status.OPEN

    @property
    def begins_boards(self) -> bool:
        return self.status == Status.OPEN and timezone.now() < self.closes_at


class Board(models.Model):
    """A deal and a dealer. Each set of deals has one for each number."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="boards", db_index=False
    )
    number = models.IntegerField()
    set_number = models.IntegerField(default=FIRST_SET)
    seed = models.CharField(max_length=64)
    par_asked_at = models.DateTimeField(null=True)  # no par is played until it is asked for
    par_begun_at = models.DateTimeField(null=True)
    par_game = models.OneToOneField(Game, models.PROTECT, null=True, related_name="+")
    par = models.IntegerField(null=True)  # a projection of that game

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["tournament"],
                condition=Q(par_asked_at__isnull=False, par=None),
                name="pars_to_play",
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "set_number", "number"], name="one_board_a_set_and_number"
            )
        ]

    def __str__(self) -> str:
        return f"Board {self.number}"

    @property
    def dealer(self) -> Seat:
        return SEATS[(self.number - 1) % len(SEATS)]

    @property
    def commitment(self) -> str:
        return commitment(self.seed)


class Entrant(models.Model):
    """A player who has started a board. A guest who then registers may enter once more."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="entrants", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    number = models.IntegerField()  # from 0, in order of entry, which is the order within a rank
    as_guest = models.BooleanField(default=False)  # so their deals are the guests' set
    ranked = models.BooleanField()
    entered_at = models.DateTimeField(default=timezone.now)
    struck_at = models.DateTimeField(null=True)
    left_club_at = models.DateTimeField(null=True)  # if that is why they are no longer ranked
    # The final standing, written at the close. See `Standing`.
    position = models.IntegerField(null=True)
    rank = models.IntegerField(null=True)
    played = models.IntegerField(null=True)
    percent = models.FloatField(null=True)
    against_par = models.IntegerField(null=True)

    class Meta:
        default_permissions = ("view", "change")
        indexes = [models.Index(fields=["tournament", "position"], name="final_standings")]
        constraints = [
            models.UniqueConstraint(fields=["player", "tournament", "as_guest"], name="one_entry"),
            models.UniqueConstraint(fields=["tournament", "number"], name="one_entrant_a_number"),
        ]

    def __str__(self) -> str:
        return f"Entrant {str(self.id)[:8]}"


class Outcome(models.TextChoices):
    PLAYING = "playing"
    FINISHED = "finished"
    LEFT = "left"
    #: By the close, a cancellation, leaving the club or staff, or because its game is damaged.
    STOPPED = "stopped"


class Attempt(models.Model):
    """One entrant's game of one board. `outcome` and `score` are a projection of the game."""

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="+")
    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="attempts", db_index=False
    )
    entrant = models.ForeignKey(Entrant, models.PROTECT, related_name="attempts", db_index=False)
    board = models.IntegerField()
    deal = models.ForeignKey(Board, models.PROTECT, related_name="attempts", db_index=False)
    outcome = models.CharField(max_length=8, choices=Outcome, default=Outcome.PLAYING)
    score = models.IntegerField(null=True)  # once finished
    revision = models.BigIntegerField()  # the tournament's, when this last changed
    # A random mark is added at each change. A restore repeats revisions, but never marks.
    marks = models.TextField()

    class Meta:
        default_permissions = ()
        ordering = ("board",)
        indexes = [
            models.Index(fields=["tournament", "revision"], name="changed_attempts"),
            models.Index(fields=["deal", "-score", "game"], name="deal_results"),
            models.Index(
                fields=["tournament"], condition=Q(outcome="playing"), name="attempts_in_play"
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["entrant", "board"], name="one_attempt")]

    def __str__(self) -> str:
        return f"Board {self.board}, {self.outcome}"

"""Leagues, their pairs, their matches and the organisers' rulings.

Whatever changes a league locks its row first, before any player or game. So code that already holds
one of those never waits for a league: see `results.record`.
"""

from uuid import UUID, uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from clubs.models import Club, Player
from common.api.fields import NAME_LENGTH
from games.engine.presets import choose_rules
from games.engine.rules import Rules
from games.models import Game

#: The label of a match's game, which is shown in its view.
LABEL = "league"


class Format(models.TextChoices):
    KNOCKOUT = "knockout"
    ROUND_ROBIN = "round_robin", "Round robin"
    SWISS = "swiss"


class Advance(models.TextChoices):
    MANUAL = "manual"
    AUTO = "auto"


class Status(models.TextChoices):
    ENTERING = "entering"
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class PairStatus(models.TextChoices):
    PROPOSED = "proposed"
    ENTERED = "entered"
    WITHDRAWN = "withdrawn"


class Decision(models.TextChoices):
    PLAY = "play"
    BYE = "bye"
    NO_SHOW = "no_show", "No-show"
    RULING = "ruling"


class LeagueQuerySet(models.QuerySet["League"]):
    def with_status(self, *statuses: str) -> "LeagueQuerySet":
        return self.filter(status__in=statuses)


class League(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    club = models.ForeignKey(Club, models.PROTECT, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    format = models.CharField(max_length=16, choices=Format)
    rounds = models.IntegerField(null=True)  # as asked for, and from the first round on as planned
    preset = models.CharField(max_length=16)
    options = models.JSONField(default=dict)  # the rules that differ from the preset's
    turn_seconds = models.IntegerField(null=True)
    ready_seconds = models.IntegerField()
    advance = models.CharField(max_length=8, choices=Advance)
    status = models.CharField(max_length=16, choices=Status, default=Status.ENTERING, db_index=True)
    round = models.IntegerField(default=0)  # the latest that was drawn
    created_at = models.DateTimeField(default=timezone.now)

    objects = LeagueQuerySet.as_manager()

    class Meta:
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> Rules:
        return choose_rules(self.options, self.preset)


class Pair(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="pairs")
    seed = models.IntegerField(null=True)  # in the order of entry, with gaps. A proposal has none
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    first = models.ForeignKey(Player, models.PROTECT, related_name="+")  # who proposed it
    second = models.ForeignKey(Player, models.PROTECT, related_name="+")
    status = models.CharField(max_length=16, choices=PairStatus)

    class Meta:
        default_permissions = ()
        ordering = (models.F("seed").asc(nulls_last=True), "id")
        constraints = [models.UniqueConstraint(fields=["league", "seed"], name="one_pair_a_seed")]

    def __str__(self) -> str:
        return self.name or f"{self.first} and {self.second}"

    @property
    def player_ids(self) -> tuple[UUID, UUID]:
        return self.first_id, self.second_id


class Match(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="matches", db_index=False)
    round = models.IntegerField()
    place = (
        models.IntegerField()
    )  # in its round, from 0. In a knockout, from the top of the bracket
    north_south = models.ForeignKey(Pair, models.PROTECT, related_name="+")
    east_west = models.ForeignKey(Pair, models.PROTECT, null=True, related_name="+")  # or a bye
    game = models.OneToOneField(Game, models.PROTECT, null=True, related_name="+")
    seats = models.JSONField(default=dict)  # each seat's player, since a pair's may change
    absent = models.JSONField(default=list)  # the teams that withdrew, or could not be seated
    # These three follow from the above, the game and the rulings: see `results.outcome_of`.
    decided_by = models.CharField(max_length=8, choices=Decision, blank=True)
    winner = models.ForeignKey(Pair, models.PROTECT, null=True, related_name="+")
    margin = models.IntegerField(default=0)  # North-South's points less East-West's

    class Meta:
        default_permissions = ()
        ordering = ("round", "place")
        indexes = [
            models.Index(fields=["league"], condition=Q(decided_by=""), name="undecided_matches")
        ]
        constraints = [
            models.UniqueConstraint(fields=["league", "round", "place"], name="one_match_a_place")
        ]

    def __str__(self) -> str:
        return f"Round {self.round}, match {self.place + 1}"

    @property
    def pair_ids(self) -> tuple[UUID, ...]:
        return tuple(filter(None, (self.north_south_id, self.east_west_id)))


class Ruling(models.Model):
    """A match's latest one stands. The earlier ones are kept for staff."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="rulings")
    winner = models.ForeignKey(Pair, models.PROTECT, related_name="+")
    reason = models.TextField()
    by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"Ruling {self.pk}"

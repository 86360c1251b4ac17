"""Ratings are projections, written under `games.store.results.lock`. A flag points at a game."""

from uuid import uuid4

from django.db import models
from django.db.models import Q

from clubs.models import Player
from games.features.ratings.skill import LEADERBOARD_GAMES, Skill
from games.models import Game


class SkillColumns(models.Model):
    mu = models.FloatField()
    sigma = models.FloatField()
    games = models.IntegerField()
    leaderboard_games = models.IntegerField("games toward the leaderboard", default=0)
    rated_at = models.DateTimeField("latest rated game")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.skill.value)

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma, self.games, self.leaderboard_games)


class Rating(SkillColumns):
    """A player's latest RatingChange."""

    player = models.OneToOneField(Player, models.PROTECT, primary_key=True, related_name="+")

    class Meta:
        default_permissions = ("view",)
        indexes = [
            models.Index(
                fields=["-mu", "-player"],
                condition=Q(leaderboard_games__gte=LEADERBOARD_GAMES),
                name="best_ratings",
            )
        ]

    def __str__(self) -> str:
        return f"Rating of {self.player}"


class RatingChange(SkillColumns):
    """Where one game, or making it void, left one player's rating."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="+", db_index=False)
    seat = models.CharField(max_length=8)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    change = models.IntegerField()  # in `value`
    moved = models.JSONField(default=list)  # the change in each of the skill's figures
    given_back = models.BooleanField(default=False)  # this one undoes the game, which is void
    # The partner whose forfeit spared the player a loss. Such a game leaves the rating as it was.
    spared_with = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["game", "seat", "given_back"], name="rated_once_a_game")
        ]


class Sign(models.TextChoices):
    THROWN_HAND = "thrown_hand", "A thrown hand"
    NEW_ACCOUNTS = "new_accounts", "Wins over new accounts"
    SAME_PEOPLE = "same_people", "The same people again"


class Flag(models.Model):
    """A rated game that is worth a look. It changes nothing by itself."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    game = models.ForeignKey(Game, models.PROTECT, related_name="+", db_index=False)
    sign = models.CharField(max_length=16, choices=Sign)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    opponent = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    reason = models.TextField()  # it names nobody
    seq = models.IntegerField(null=True)  # of the move to look at
    ended_at = models.DateTimeField("game ended")
    closed_at = models.DateTimeField(null=True)  # it was dismissed, or the game made void

    class Meta:
        default_permissions = ("view", "change")
        verbose_name = "fair play flag"
        indexes = [
            models.Index(fields=["ended_at"], condition=Q(closed_at=None), name="open_flags")
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "sign", "player"], name="flagged_once")
        ]

    def __str__(self) -> str:
        return self.get_sign_display()

"""The event log, and the projections made from it."""

from collections import Counter
from typing import get_args
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.text import get_text_list

from clubs.models import Club, Player
from games.engine.seats import Seat, Team
from games.engine.settings import Mode, OpenMode
from games.engine.state import Status

#: The label of a game whose players did not take their seats themselves, and so are told of it.
ARRANGED = "arranged"
UNAUDITED = Q(audited_at=None, ended_at__isnull=False, set_aside=False)
FAILED_AUDIT = Q(audit_failed=True, set_aside=False)


def _choices(words: object) -> list[tuple[str, str]]:
    return [(word, word.replace("_", "-").title()) for word in get_args(words)]


class Game(models.Model):
    """The row that a game's writers lock, and a projection of its log."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="games", db_index=False)
    creator = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="created_games", db_index=False
    )
    labels = models.JSONField(default=dict)  # what features show in every view, such as a code
    set_aside = models.BooleanField(default=False)  # by staff, because its log is damaged
    void = models.BooleanField(default=False, db_default=False)  # whether it has a `Voiding`
    audited_at = models.DateTimeField("audited", null=True)  # most lately, once it was over
    audit_failed = models.BooleanField(default=False, db_default=False)

    # From here on, everything is written with the events and can be rebuilt from them.
    mode = models.CharField(max_length=16, choices=_choices(Mode))
    rules = models.JSONField(default=dict)  # as its first event holds them
    preset = models.CharField(max_length=16, blank=True)  # the one with exactly these rules
    deuces = models.BooleanField(default=False)
    jokers = models.BooleanField(default=False)
    rated = models.BooleanField(default=False, db_default=False)
    status = models.CharField(max_length=16, choices=_choices(Status))
    winner = models.CharField(max_length=16, choices=_choices(Team), blank=True)
    north_south_score = models.IntegerField(default=0)
    east_west_score = models.IntegerField(default=0)
    hand_number = models.IntegerField(default=0)
    turn_number = models.IntegerField(default=1)
    turn_player = models.UUIDField(null=True)  # the person who is being waited for
    summary = models.JSONField(default=dict)  # the view's `turn` and `teams`, for lists
    version = models.IntegerField(default=0)
    log_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    deadline = models.DateTimeField(null=True)  # of the turn, while a person's clock runs
    sweep_at = models.DateTimeField(null=True)  # when a worker should next look at the game
    waiting_since = models.DateTimeField(null=True)  # while a person who is not away has the turn
    plan = models.TextField(blank=True)  # a bot's next moves, secret until they are made
    # The state as JSON, hidden cards included. Empty means: replay the log.
    snapshot = models.TextField(blank=True)
    scoresheet = models.TextField(blank=True)
    checksum = models.BigIntegerField(default=0)  # of those two, so that damage is never believed

    class Meta:
        indexes = [
            models.Index(fields=["created_at", "id"], name="games_by_age"),
            models.Index(
                fields=["club", "-created_at"], condition=Q(club__isnull=False), name="club_games"
            ),
            models.Index(
                fields=["sweep_at"], condition=Q(sweep_at__isnull=False), name="games_to_sweep"
            ),
            models.Index(
                fields=["waiting_since"],
                condition=Q(waiting_since__isnull=False),
                name="turns_waiting",
            ),
            models.Index(fields=["ended_at"], condition=UNAUDITED, name="games_to_audit"),
            models.Index(fields=["audited_at"], condition=FAILED_AUDIT, name="failed_audits"),
            models.Index(
                fields=["created_at"], condition=Q(set_aside=True), name="games_set_aside"
            ),
        ]

    def __str__(self) -> str:
        return f"Game {str(self.id)[:8]}"

    @property
    def players(self) -> str:
        """Everyone who has sat here or is about to, by name."""
        names = [
            f"{sitter.player} (reserved)" if sitter.reserved else str(sitter.player)
            for sitter in self.sitters.all()
            if sitter.latest
        ]
        return str(get_text_list(names, "and"))


class Event(models.Model):
    """The truth. Only `games.store.append` writes it, and triggers refuse to change it."""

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


class Pack(models.Model):
    """The whole log of a game that is over, in place of its events: see `games.store.packs`."""

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="pack")
    format = models.SmallIntegerField()
    data = models.BinaryField()
    players = models.JSONField()  # everyone whom the log names, so that `prune` keeps them

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Pack of {self.game_id}"


class Uptime(models.Model):
    """One row: the latest spell in which the service took moves without a gap."""

    since = models.DateTimeField()
    seen_at = models.DateTimeField()
    disk_failed_at = models.DateTimeField(null=True)  # in any process

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Up since {self.since}"


class LastReport(models.Model):
    """When one web process last reported that it takes moves."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Reported at {self.seen_at}"


class Streamer(models.Model):
    """A web process that holds streams: see `games.live.presence`."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()
    reports = models.BigIntegerField()  # so far, by which it notices that the database went back

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Streamer {str(self.id)[:8]}"


class Presence(models.Model):
    """A player has a stream open on one web process, or had within the last minute."""

    pk = models.CompositePrimaryKey("player_id", "streamer")
    player_id = models.UUIDField()
    streamer = models.ForeignKey(Streamer, models.CASCADE, related_name="+")
    left_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["left_at"], condition=Q(left_at__isnull=False), name="lately_left")
        ]

    def __str__(self) -> str:
        return f"Presence of {self.player_id}"


class Day(models.Model):
    """What one day in UTC came to, so that the admin's first page need not count it."""

    day = models.DateField(primary_key=True)
    games = models.IntegerField(default=0)  # opened
    players = models.IntegerField(default=0)  # who sat at those
    sign_ups = models.IntegerField(default=0)
    counted_at = models.DateTimeField(null=True)  # those three
    audits = models.IntegerField(default=0)  # games that were audited for the first time

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.day)


class Sitter(models.Model):
    """A projection: one person's spell in one seat, for `from_seq <= seq < until_seq`."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="sitters", db_index=False)
    seat = models.CharField(max_length=8, choices=_choices(Seat))
    player = models.ForeignKey(Player, models.PROTECT, related_name="sittings", db_index=False)
    from_seq = models.IntegerField()
    until_seq = models.IntegerField(null=True)
    reserved = models.BooleanField(default=False)  # only waiting for the next deal
    latest = models.BooleanField()  # of this player's spells in this game
    # Once the game is over.
    came = models.BooleanField(default=True, db_default=True)
    forfeited = models.BooleanField(default=False, db_default=False)
    # From the game, so that a player's lists cost the same however long their history is.
    opened_at = models.DateTimeField()
    unfinished = models.BooleanField()

    class Meta:
        default_permissions = ()
        ordering = ("from_seq",)
        indexes = [
            models.Index(fields=["player", "-opened_at", "-game"], name="games_of_a_player"),
            models.Index(fields=["player"], condition=Q(unfinished=True), name="unfinished_games"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "from_seq"], name="one_sitter_a_seq")
        ]

    def __str__(self) -> str:
        return f"{self.player} ({self.seat.title()})"


class Result(models.Model):
    """A projection: how a game ended. The ids are in the order that the endings were committed."""

    game = models.OneToOneField(Game, models.PROTECT, related_name="result")
    status = models.CharField(max_length=16, choices=_choices(Status))
    winner = models.CharField(max_length=16, choices=_choices(Team), blank=True)
    reason = models.CharField(max_length=32)
    ended_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Result {self.pk}"


class Voiding(models.Model):
    """Staff's word that a game does not count. No log holds it, since the game was over."""

    game = models.OneToOneField(Game, models.PROTECT, related_name="voiding")
    # Its place among the endings: the game that had ended last. Those with one go by their ids.
    after = models.ForeignKey(Game, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Voiding of {self.game_id}"


FIGURES = (
    *("games", "wins", "left", "hands"),
    *("contracts", "contracts_made", "nils", "nils_made", "bags"),
)


class Figures(models.Model):
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+", db_index=False)
    games = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    left = models.IntegerField(default=0)
    hands = models.IntegerField(default=0)
    contracts = models.IntegerField(default=0)
    contracts_made = models.IntegerField(default=0)
    nils = models.IntegerField(default=0)
    nils_made = models.IntegerField(default=0)
    bags = models.IntegerField(default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.wins} of {self.games}"

    def counts(self) -> Counter[str]:
        return Counter({name: getattr(self, name) for name in FIGURES})


class GameFigures(Figures):
    """A projection: what one game added to one player's standing."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="figures", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="game_figures")
    # What figures can be filtered by.
    mode = models.CharField(max_length=8, choices=_choices(OpenMode))
    bot_level = models.CharField(max_length=32)
    counted_at = models.DateTimeField()  # when the game finished, or the player left it
    people_only = models.BooleanField(default=False, db_default=False)  # up to then

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["club", "counted_at"], condition=Q(club__isnull=False), name="club_figures"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "player"], name="figures_once_a_game")
        ]


class Standing(Figures):
    """A projection: the sum of a player's GameFigures in one club, or outside any."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="standings")

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["club", "player"], name="one_standing_a_club"),
            models.UniqueConstraint(
                fields=["player"], condition=Q(club=None), name="one_standing_outside_clubs"
            ),
        ]

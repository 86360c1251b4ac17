"""Replays, records and figures."""

from typing import Any
from uuid import UUID

import orjson
from rest_framework.serializers import CharField, FloatField, IntegerField, UUIDField

from clubs import models
from clubs.api.base import Route
from clubs.api.shapes import Player, SeatedPlayer, show_player
from clubs.membership.clubs import membership_of
from common import limits, pools
from common.api.base import PageQuery
from common.api.fields import Shape
from common.api.openapi import Json, operation, page_of
from common.problems import not_found
from games.api import shapes
from games.api.derived import fields_of
from games.api.event_shapes import stored_events
from games.api.inputs import FiguresQuery, ViewQuery
from games.engine.facts import HandDealt
from games.hooks import InProfile
from games.play import figures, history
from games.play.access import readable

Hands = type(fields_of(HandDealt)["hands"])


class ReplayQuery(ViewQuery):
    version = IntegerField(min_value=1, required=False, help_text="The latest, if left out.")


class Replay(shapes.GameView):
    """The table as the caller saw it then."""

    hands = Hands(
        allow_null=True, help_text="Every seat's cards then. Null until the game is over."
    )


class GameRecord(Shape):
    """A game's whole log, which `spades-api verify` checks without the server."""

    format_version = IntegerField()
    game = UUIDField()
    players = shapes.by_seat("PlayerNames", lambda: CharField(allow_null=True))()
    events = stored_events()


class Stats(Shape):
    """Figures over finished games that the player did not leave, and how many they left."""

    games = IntegerField()
    wins = IntegerField()
    left = IntegerField(help_text="Games left after the first deal, and not come back to.")
    win_rate = FloatField(allow_null=True, help_text="`wins` over `games` plus `left`, or null.")
    hands = IntegerField()
    contracts = IntegerField(help_text="Hands in which the player's team had a contract.")
    contracts_made = IntegerField()
    nils = IntegerField(help_text="The player's own, blind or not.")
    nils_made = IntegerField()
    bags = IntegerField(help_text="The team's.")
    contract_rate = FloatField(allow_null=True, help_text="0 to 1; null with no contracts.")
    nil_rate = FloatField(allow_null=True, help_text="0 to 1; null with no nils.")
    bags_per_hand = FloatField(allow_null=True)


class Standing(Stats):
    player = Player()


class Profile(SeatedPlayer):
    stats = Stats()

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for hook in InProfile.all():
            fields |= hook.profile_schema()
        return fields


class ReplayRoute(Route):
    pool = pools.RECORDS

    @operation("replay_game", answer=Replay, parameters=[ReplayQuery], errors=["not_found"])
    def get(self, game_id: UUID) -> Json:
        """The caller's view at a version, rounded forward to the end of its command."""
        query, table = self.query(ReplayQuery), readable(game_id, self.player)
        limits.REPLAYS.spend(self.player.pk)
        version = query.get("version", table.state.version)
        return history.replay_view(table, self.player.pk, version, query["sort"])


class RecordRoute(Route):
    pool = pools.RECORDS

    @operation("get_record", answer=GameRecord, errors=["not_found", "game_not_over"])
    def get(self, game_id: UUID) -> Json:
        """The whole unredacted log, once the game is over."""
        table = readable(game_id, self.player)
        limits.REPLAYS.spend(self.player.pk)
        return history.record_of(table)


class StatsRoute(Route):
    @operation("get_stats", answer=Stats, parameters=[FiguresQuery])
    def get(self) -> Json:
        """The caller's figures, over all their clubs and none."""
        kept = figures.only(**self.query(FiguresQuery))
        return figures.stats_of(self.player, kept)


class ProfileRoute(Route):
    tag = "ratings"

    @operation("get_player", answer=Profile, errors=["not_found"])
    def get(self, player_id: UUID) -> Json:
        """A player's name, rating and figures, to anyone who is signed in."""
        player = models.Player.objects.filter(pk=player_id, erased_at=None).first()
        if player is None:
            raise not_found("player")
        profile = show_player(player) | {"stats": figures.stats_of(player)}
        profile["metadata"] = orjson.loads(player.metadata)
        for hook in InProfile.all():
            profile |= hook.profile_fields(player)
        return profile


class LeaderboardRoute(Route):
    @operation(
        "get_leaderboard",
        answer=page_of(Standing),
        parameters=[PageQuery, FiguresQuery],
        errors=["not_found"],
    )
    def get(self, club_id: UUID) -> Json:
        """The members who have finished a game in the club, most wins first."""
        kept = figures.only(**self.query(FiguresQuery))
        membership_of(self.player, club_id)
        return self.page(
            figures.leaderboard(club_id, kept),
            lambda row: {"player": show_player(row.player), **figures.show_totals(vars(row))},
            order=figures.RANKING,
            name="games.Standing -wins games pk",
        )

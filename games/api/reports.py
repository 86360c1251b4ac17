"""Reporting a player. The route is here because a report may name a game."""

from rest_framework.serializers import UUIDField

from clubs.api.base import Route
from clubs.api.creation import creation
from clubs.models import NOTE_LENGTH, Reason
from common import limits
from common.api.fields import Body, Choice, Id, Shape, Text
from common.api.openapi import Json
from common.problems import invalid
from games.people.reports import report_player
from games.play.access import is_party, readable


class NewReport(Body):
    player = Id()
    reason = Choice(Reason.values)
    game = Id(default=None, allow_null=True, help_text="One that you can read, with them in it.")
    note = Text(
        max_length=NOTE_LENGTH,
        default="",
        allow_blank=True,
        allow_null=True,
        help_text="Only staff see it.",
    )


class Report(Shape):
    id = UUIDField()


class ReportsRoute(Route):
    tag = "safety"

    @creation(
        "report_player",
        body=NewReport,
        answer=Report,
        again=lambda route, made: {"id": str(made)},
        example={"player": "7d1c5a3e-92b4-4f60-8c17-5e0b6a9d4f22", "reason": "name"},
    )
    def post(self, body: Json) -> Json:
        """Tell staff about a player. The same report again, while it is open, gives the same id."""
        limits.REPORTS.spend(self.player.pk)
        if body["game"] and not is_party(readable(body["game"], self.player), body["player"]):
            raise invalid("game", "That player has had no seat in this game.", "player_not_in_game")
        report = report_player(
            by=self.player,
            player_id=body["player"],
            reason=body["reason"],
            game_id=body["game"],
            note=body["note"] or "",
        )
        return {"id": str(report.pk)}

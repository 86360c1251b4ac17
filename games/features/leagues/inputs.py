"""What a request about leagues may hold."""

from typing import Any

from msgspec.inspect import type_info
from rest_framework.serializers import ListField

from clubs.models import NOTE_LENGTH
from common.api.base import PageQuery
from common.api.fields import Body, Choice, Id, Integer, Name, Text
from common.problems import invalid
from games.api.inputs import SHARED_TURN_SECONDS, WordList
from games.api.rules import RuleOptions, strict_field
from games.engine.presets import PRESETS
from games.engine.settings import ReadySeconds, TurnSeconds
from games.features.leagues import draws
from games.features.leagues.models import Advance, Format, Status

USUAL = {
    "preset": "standard",
    "turn_seconds": SHARED_TURN_SECONDS,
    "ready_seconds": 300,
    "advance": "manual",
}


class LeagueChange(Body):
    """What is left out stays as it is. `rules` replaces all the options chosen before."""

    name = Name(required=False)
    format = Choice(Format.values, required=False)
    rounds = Integer(
        min_value=1,
        max_value=draws.most_swiss_rounds(draws.MOST_PAIRS[Format.SWISS]),
        required=False,
        allow_null=True,
        help_text="Of a Swiss league: half its pairs at most. With none, enough for one winner.",
    )
    preset = Choice(list(PRESETS), required=False)
    rules = RuleOptions(required=False)
    turn_seconds = strict_field(
        type_info(TurnSeconds), required=False, allow_null=True, help_text="Null is no clock."
    )
    ready_seconds = strict_field(
        type_info(ReadySeconds), required=False, help_text="How long a table waits for its players."
    )
    advance = Choice(
        Advance.values,
        required=False,
        help_text="With `auto`, each round after the first opens as the last is decided.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "rules" in attrs:
            attrs["options"] = attrs.pop("rules")
        return attrs


class NewLeague(LeagueChange):
    """Unless chosen: the `standard` rules, 30 seconds a turn, 300 to get ready, and `manual`."""

    club = Id(help_text="One in which the caller is an admin or an owner.")
    name = Name()
    format = Choice(Format.values)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["club_id"] = attrs.pop("club")
        return USUAL | super().validate(attrs)


class PairChange(Body):
    players = ListField(child=Id(), required=False, max_length=2, help_text="Two members' ids.")
    name = Name(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "players" in attrs and len(set(attrs["players"])) != 2:
            raise invalid("players", "A pair is two different players.", "not_two_players")
        return attrs | ({"name": ""} if attrs.get("name", "") is None else {})


class NewPair(PairChange):
    players = ListField(child=Id(), max_length=2, help_text="Two members' ids.")


class NewRound(Body):
    number = Integer(min_value=1, help_text="From 1. Sending it makes a repeat harmless.")


class NewRuling(Body):
    winner = Id(help_text="One of the match's pairs.")
    reason = Text(max_length=NOTE_LENGTH, help_text="Every member of the club sees it.")


class LeaguesQuery(PageQuery):
    status = WordList(Status.values, required=False)
    club = Id(required=False, help_text="Only this club's.")

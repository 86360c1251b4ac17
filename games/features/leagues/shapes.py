"""Leagues as the API shows them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from rest_framework.serializers import (
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
    UUIDField,
)

from clubs.api.shapes import Player, show_named, show_player
from common.api.fields import Shape
from common.api.json import show_time
from games.api.shapes import Rules, one_of
from games.engine import state
from games.engine.events import Json, format_time
from games.engine.presets import PRESETS
from games.features.leagues import models
from games.features.leagues.standings import Line
from games.scheduling.uptime import ends_of_waits
from games.store.loading import game_rows
from games.store.table import DamagedGame


class LeagueLabel(Shape):
    id = UUIDField(help_text="The league's.")
    round = IntegerField()
    match = UUIDField()


class Pair(Shape):
    id = UUIDField()
    name = CharField(allow_null=True)
    players = Player(many=True, help_text="Two. Of a proposal, the first has made it.")
    status = ChoiceField(models.PairStatus.values)


class MatchTable(Shape):
    """How a match's game stands."""

    status = one_of(state.Status)
    hand_number = IntegerField()
    scores = ListField(child=IntegerField(), help_text="In the order of the match's `pairs`.")
    not_ready = Player(many=True, help_text="While it waits, those who are still to be ready.")
    ready_by = DateTimeField(allow_null=True, help_text="While it waits.")


class Match(Shape):
    id = UUIDField()
    pairs = ListField(
        child=UUIDField(), help_text="Two, of whom the first sits North-South, or one for a bye."
    )
    game = UUIDField(allow_null=True, help_text="Null for a bye, or if a pair could not be seated.")
    table = MatchTable(allow_null=True)
    winner = UUIDField(allow_null=True, help_text="Null while undecided, or if both lost.")
    decided_by = ChoiceField(models.Decision.values, allow_null=True)
    reason = CharField(allow_null=True, help_text="Of a ruling.")


class Round(Shape):
    number = IntegerField()
    matches = Match(many=True, help_text="In a knockout, from the top of the bracket down.")


class League(Shape):
    id = UUIDField()
    club = UUIDField()
    name = CharField()
    format = ChoiceField(models.Format.values)
    rounds = IntegerField(allow_null=True, help_text="How many are planned. Null until known.")
    preset = ChoiceField(list(PRESETS))
    rules = Rules()
    turn_seconds = IntegerField(allow_null=True)
    ready_seconds = IntegerField()
    advance = ChoiceField(models.Advance.values)
    status = ChoiceField(models.Status.values)
    created_at = DateTimeField()
    pairs = Pair(many=True, help_text="In the order of entry, and then those proposed.")
    schedule = Round(many=True, help_text="The rounds that have been drawn.")


class LeagueStanding(Shape):
    rank = IntegerField(help_text="Equals share one.")
    pair = Pair()
    wins = IntegerField()
    losses = IntegerField()
    opponents_wins = IntegerField()
    point_difference = IntegerField(help_text="Over the games that were played out.")


def show_pair(pair: models.Pair) -> Json:
    return {
        "id": str(pair.pk),
        "name": pair.name or None,
        "players": [show_player(pair.first), show_player(pair.second)],
        "status": str(pair.status),
    }


def pairs_of(league: models.League) -> dict[UUID, Json]:
    read = ("league", "name", "status", "first__display_name", "second__display_name")
    return {
        pair.pk: show_pair(pair)
        for pair in league.pairs.select_related("first", "second").only(*read)
    }


def show_standing(line: Line, pair: Json) -> Json:
    figures = ("wins", "losses", "opponents_wins", "point_difference")
    return {"rank": line.rank, "pair": pair} | {name: getattr(line, name) for name in figures}


def show_league(league: models.League) -> Json:
    schedule = _schedule(league)
    return {
        "id": str(league.pk),
        "club": str(league.club_id),
        "name": league.name,
        "format": str(league.format),
        "rounds": league.rounds,
        "preset": league.preset,
        "rules": vars(league.rules),
        "turn_seconds": league.turn_seconds,
        "ready_seconds": league.ready_seconds,
        "advance": str(league.advance),
        "status": str(league.status),
        "created_at": show_time(league.created_at),
        "pairs": [*pairs_of(league).values()],
        "schedule": schedule,
    }


def _schedule(league: models.League) -> list[Json]:
    """As plain rows, since a long Swiss league has thousands of matches."""
    if not league.round:
        return []
    matches = league.matches.filter(round__lte=league.round)
    rulings = models.Ruling.objects.filter(match__league=league)
    columns = ("round", "pk", "north_south", "east_west", "game", "winner", "decided_by")
    of_the_game = ("status", "hand_number", "north_south_score", "east_west_score")
    rows = list(matches.values_list(*columns, *(f"game__{name}" for name in of_the_game)))
    reasons = dict(rulings.values_list("match", "reason"))
    waiting = _check_ins([row[4] for row in rows if row[len(columns)] == "waiting"])
    rounds = defaultdict(list)
    for number, pk, one, other, game, winner, decided_by, status, hand, *scores in rows:
        table = {"status": status, "hand_number": hand, "scores": scores}
        rounds[number].append(
            {
                "id": pk,
                "pairs": [one, other] if other else [one],
                "game": game,
                "table": game and table | waiting.get(game, {"not_ready": [], "ready_by": None}),
                "winner": winner,
                "decided_by": decided_by or None,
                "reason": reasons.get(pk) if decided_by == models.Decision.RULING else None,
            }
        )
    return [{"number": number, "matches": drawn} for number, drawn in rounds.items()]


def _check_ins(game_ids: Sequence[UUID]) -> dict[UUID, Json]:
    tables = []
    for row in game_rows(game_ids):
        with suppress(DamagedGame):
            tables.append(row.table())
    waiting = [table for table in tables if table.state.status == "waiting"]
    return {
        table.game.pk: {
            "not_ready": [
                show_named(each.player, table.names[each.player])
                for each in table.state.sitters
                if not each.ready
            ],
            "ready_by": format_time(end),
        }
        for table, end in zip(waiting, ends_of_waits([each.state for each in waiting]), strict=True)
    }

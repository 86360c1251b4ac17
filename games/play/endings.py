"""A game's result as the operator is told it, by a webhook or the feed. It is read from rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from common.api.json import show_time
from games.engine.events import Json
from games.engine.seats import SEATS
from games.hooks import InResult
from games.models import Game, Sitter
from games.play.rendering import show_rules
from games.store.table import Table

_OF_A_GAME = (
    *("pk", "mode", "club", "status", "winner", "result__reason", "log_hash"),
    *("north_south_score", "east_west_score", "rules", "rated", "ended_at"),
)
_OF_A_SITTER = ("game", "seat", "player", "player__external_id", "came", "until_seq", "forfeited")


class Ending(NamedTuple):
    """A game has one as it ends, and another if it is made void."""

    game_id: UUID
    void: bool


def result_of(game_id: UUID, *, void: bool = False) -> Json:
    return results_of([Ending(game_id, void)])[0]


def results_of(endings: Sequence[Ending]) -> list[Json]:
    ids = {each.game_id for each in endings}
    games = {row[0]: row for row in Game.objects.filter(pk__in=ids).values_list(*_OF_A_GAME)}
    sitters = _sitters(ids)
    results = [_show(games[game_id], sitters[game_id], void) for game_id, void in endings]
    for hook in InResult.all():
        hook.add_to_results(results)
    return results


def _sitters(game_ids: Collection[UUID]) -> dict[UUID, list[Json]]:
    found = defaultdict(list)
    rows = Sitter.objects.filter(game__in=game_ids, reserved=False).values_list(*_OF_A_SITTER)
    for game_id, seat, player, external_id, came, until_seq, forfeited in rows:
        who = {"seat": seat, "player": str(player), "external_id": external_id}
        did = {"came": came, "left": until_seq is not None, "forfeited": forfeited}
        found[game_id].append(who | did)
    return found


def _show(row: tuple[Any, ...], sitters: list[Json], void: bool) -> Json:
    pk, mode, club, status, winner, reason, log_hash, ours, theirs, rules, rated, ended_at = row
    return {
        "game": str(pk),
        "mode": mode,
        "club": str(club) if club else None,
        "players": dict.fromkeys(SEATS) | {each["seat"]: each["player"] for each in sitters},
        "status": status,
        "winner": winner or None,
        "reason": reason,
        "scores": {"north_south": ours, "east_west": theirs},
        "log_hash": log_hash,
        "rules": show_rules(rules),
        "rated": rated,
        "void": void,
        "ended_at": show_time(ended_at) if ended_at else None,
        "metadata": {},
        "sitters": [each | {"rating_change": None} for each in sitters],
    }


def opening_of(table: Table) -> Json:
    """The fields of a result that a game has from the start."""
    game, people = table.game, table.state.people
    return {
        "game": str(game.pk),
        "mode": table.state.settings.mode,
        "club": str(game.club_id) if game.club_id else None,
        "players": {seat: people[seat].player if seat in people else None for seat in SEATS},
    }

"""What a state implies for the tables beside the log."""

from collections import Counter
from typing import Any
from uuid import UUID
from zlib import crc32

import orjson
from django.db.models import F

from games.engine.clock import next_due
from games.engine.events import to_datetime
from games.engine.seats import Seat, team_of
from games.engine.snapshot import from_snapshot, to_snapshot
from games.engine.state import State
from games.models import Game, Standing


def game_columns(state: State) -> dict[str, Any]:
    """A game's row, but for its hash, scoresheet, checksum and the sweeper's lease."""
    due, scores = next_due(state), state.scores
    on_turn = state.to_move if state.to_move in state.present else None
    return {
        "host_id": _player(state, "south"),
        "partner_id": _player(state, "north"),
        "mode": state.settings.mode,
        "deuces": state.rules.deuces,
        "jokers": state.rules.jokers,
        "status": state.status,
        "winner": state.winner or "",
        "north_south_score": scores["north_south"],
        "east_west_score": scores["east_west"],
        "hand_number": state.hand_number,
        "turn_number": state.turn_number,
        "turn_player": _player(state, on_turn),
        "version": state.version,
        "created_at": to_datetime(state.created_at),
        "ended_at": to_datetime(state.at) if state.over else None,
        "due_at": to_datetime(due.at) if due else None,
        "snapshot": orjson.dumps(to_snapshot(state)).decode(),
    }


def scoresheet_column(state: State) -> str:
    # Sorted, because PostgreSQL reorders the keys of the events that a rebuild reads.
    return orjson.dumps(state.scoresheet, option=orjson.OPT_SORT_KEYS).decode()


def checksum(game_id: UUID, snapshot: str, scoresheet: str) -> int:
    return crc32(scoresheet.encode(), crc32(snapshot.encode(), crc32(game_id.bytes)))


def cached_state(game: Game) -> State | None:
    """The state in the game's row, unless it was dropped, is damaged or is in an old format."""
    if game.checksum != checksum(game.pk, game.snapshot, game.scoresheet):
        return None
    state = from_snapshot(orjson.loads(game.snapshot), orjson.loads(game.scoresheet))
    return state if state and state.version <= game.version else None


def standings(state: State) -> dict[UUID, Counter[str]]:
    """What a game adds to each player's figures: nothing unless it finished with them in it."""
    if state.status != "finished":
        return {}
    return {UUID(person.player): _figures(state, seat) for seat, person in state.present.items()}


def add_standings(state: State, club_id: UUID | None) -> None:
    # In a fixed order, or two games that end together could each wait for the other's row.
    for player_id, figures in sorted(standings(state).items()):
        whose: dict[str, Any] = {"player_id": player_id, "club_id": club_id}
        added = {name: F(name) + count for name, count in figures.items()}
        # A loop, because a rebuild may replace the row while this update waits for it.
        while not Standing.objects.filter(**whose).update(**added):
            Standing.objects.get_or_create(**whose)


def _figures(state: State, seat: Seat) -> Counter[str]:
    team = team_of(seat)
    figures = Counter(games=1, wins=int(state.winner == team), hands=len(state.scoresheet))
    for row in state.scoresheet:
        score, nil = row["teams"][team], row["bids"][seat]["tricks"] == 0
        figures["contracts"] += score["contract_points"] != 0
        figures["contracts_made"] += score["contract_points"] > 0
        figures["nils"] += nil
        figures["nils_made"] += nil and row["tricks_won"][seat] == 0
        figures["bags"] += score["bag_points"]
    return figures


def _player(state: State, seat: Seat | None) -> UUID | None:
    return UUID(state.people[seat].player) if seat and seat in state.people else None

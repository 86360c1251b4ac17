"""The record: a game's whole log as one JSON document, for anyone to keep and check."""

from collections.abc import Iterable, Mapping

from games.engine.events import Event, Json
from games.engine.seats import SEATS, Seat

FORMAT_VERSION = 1


def build_record(
    game_id: str, players: Mapping[Seat, str | None], events: Iterable[tuple[Event, str]]
) -> Json:
    """The record of `events`, each with the hash that was stored for it. Nothing is redacted."""
    return {
        "format_version": FORMAT_VERSION,
        "game": game_id,
        "players": {seat: players.get(seat) for seat in SEATS},
        "events": [event.as_json() | {"hash": stored_hash} for event, stored_hash in events],
    }

"""The record: a game's whole log as one JSON document, for anyone to keep and check."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from games.engine.events import Json
from games.engine.seats import SEATS, Seat

FORMAT_VERSION = 1
#: Room for a game of 1,000 hands, deeply indented and saved as UTF-16.
MAX_MEBIBYTES = 128
MAX_BYTES = MAX_MEBIBYTES * 2**20


class UnreadableRecord(ValueError):
    """Not a record at all, as against a record that fails its audit. The text is one line."""


def build_record(game_id: str, players: Mapping[Seat, str | None], events: Iterable[Json]) -> Json:
    """The record of `events`, each as it was stored and with its hash. Nothing is redacted."""
    return {
        "format_version": FORMAT_VERSION,
        "game": game_id,
        "players": {seat: players.get(seat) for seat in SEATS},
        "events": list(events),
    }


def read_record(saved: bytes) -> Json:
    """A record from JSON in UTF-8, 16 or 32, however it is laid out. Its events are not checked."""
    if len(saved) > MAX_BYTES:
        raise UnreadableRecord(f"The file is over {MAX_MEBIBYTES} MiB, which no record is.")
    record = _parse(saved)
    if not isinstance(record, dict) or "format_version" not in record:
        raise UnreadableRecord("The file is JSON, but not a game record: it has no format_version.")
    if type(record["format_version"]) is not int:
        raise UnreadableRecord(
            "The format_version must be a whole number, with no quotes or point."
        )
    if record["format_version"] != FORMAT_VERSION:
        raise UnreadableRecord(
            f"The format_version is unknown: this program reads {FORMAT_VERSION}."
        )
    if not isinstance(record.get("game"), str):
        raise UnreadableRecord("The record's game must be the game's id.")
    if not _are_players(record.get("players")):
        raise UnreadableRecord("The record's players must give each seat a name or null.")
    if not isinstance(record.get("events"), list):
        raise UnreadableRecord("The record's events must be a list.")
    return record


def _parse(saved: bytes) -> Any:
    if not saved:
        raise UnreadableRecord("The file is empty.")
    try:
        # Given bytes, `loads` works out the encoding and skips a byte-order mark.
        return json.loads(
            saved, object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant
        )
    except UnicodeDecodeError:
        raise UnreadableRecord("The file is not text in UTF-8 or UTF-16.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise UnreadableRecord(f"The file is not JSON at {where} ({error.msg}).") from None
    except RecursionError:
        raise UnreadableRecord("The file is nested too deeply to be a record.") from None


def _object(pairs: list[tuple[str, Any]]) -> Json:
    """Refuse a repeated key: an editor might show one value while the audit checks the other."""
    fields: Json = {}
    for name, value in pairs:
        if name in fields:
            raise UnreadableRecord(f"An object has the key {json.dumps(name[:40])} twice.")
        fields[name] = value
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 20:
        raise UnreadableRecord("The file has a number too long to be in a record.")
    return int(digits)


def _constant(name: str) -> NoReturn:
    raise UnreadableRecord(f"The file is not JSON: it has {name} for a number.")


def _are_players(players: Any) -> bool:
    return (
        isinstance(players, dict)
        and players.keys() == set(SEATS)
        and all(name is None or isinstance(name, str) for name in players.values())
    )

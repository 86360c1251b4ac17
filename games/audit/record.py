"""The record: a game's whole log as one JSON document, for anyone to keep and check."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from games.audit.reading import Reader, UnreadableRecord, check_size, twice
from games.engine.events import Json
from games.engine.seats import SEATS, Seat

FORMAT_VERSION = 1
_FIELDS = {"format_version", "game", "players", "events"}
#: A tool that saves a record might add fields of its own.
MOST_FIELDS = 100


def build_record(game_id: str, players: Mapping[Seat, str | None], events: Iterable[Json]) -> Json:
    """The record of `events`, each as it was stored and with its hash. Nothing is redacted."""
    return {
        "format_version": FORMAT_VERSION,
        "game": game_id,
        "players": {seat: players.get(seat) for seat in SEATS},
        "events": list(events),
    }


def read_record(file: IO[bytes]) -> Json:
    """A record from a file that can seek, however it is laid out. Its events are not checked.

    They may stand before the game's id, which their chain starts from. So the file is read twice,
    and `events` gives them one at a time from the second reading.
    """
    check_size(file.seek(0, os.SEEK_END))
    record: Json = {}
    for seq, event in enumerate(_walk(file, record), start=1):
        if not (isinstance(event, dict) and event.get("seq") == seq):
            if record.keys() >= _FIELDS:
                break  # the audit will stop here, if not before
            raise UnreadableRecord(f"seq {seq}: The entry here is not an event numbered {seq}.")
    _check_fields(record)
    return record | {"events": _walk(file, {})}


def _walk(file: IO[bytes], fields: Json) -> Iterator[Any]:
    """Give each event, and put the record's other fields into `fields` as they are met."""
    reader = Reader(file)
    if reader.peek() != "{":
        reader.value()
    else:
        for name in reader.names():
            if name in fields:
                raise twice(name)
            if len(fields) == MOST_FIELDS:
                raise UnreadableRecord(f"The file has over {MOST_FIELDS} fields, as no record has.")
            if name == "events" and reader.peek() == "[":
                fields[name] = []
                yield from (reader.value() for _ in reader.entries("[", "]"))
            elif name in _FIELDS:
                fields[name] = reader.value()
            else:
                reader.value()
                fields[name] = None  # only its name is kept
    reader.end()


def _check_fields(record: Json) -> None:
    if "format_version" not in record:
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


def _are_players(players: Any) -> bool:
    return (
        isinstance(players, dict)
        and players.keys() == set(SEATS)
        and all(name is None or isinstance(name, str) for name in players.values())
    )

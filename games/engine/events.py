"""Events: their stored form, their hash chain, and what each viewer may see of them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec

from games.engine.facts import FACTS, Fact
from games.engine.seats import Seat

Json = dict[str, Any]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode


def _marked(mark: str) -> dict[str, tuple[str, ...]]:
    return {
        kind: tuple(
            field.name
            for field in msgspec.structs.fields(fact)
            if mark in getattr(field.type, "__metadata__", ())
        )
        for kind, fact in FACTS.items()
    }


#: The allow-lists, by type of event. A field that is in neither is in the record alone.
PUBLIC_FIELDS = _marked("public")
PRIVATE_FIELDS = _marked("private")


class Event(NamedTuple):
    """A fact in its place. `at` is in milliseconds since 1970; one command's events share it."""

    seq: int
    at: int
    data: Fact

    @property
    def type(self) -> str:
        return self.data.type

    def as_json(self) -> Json:
        return stored_form(self.seq, self.type, self.at, plain(self.data))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Event":
        """Raises ValueError or LookupError for one that is not well formed."""
        at = to_millis(datetime.fromisoformat(stored["at"]))
        return cls(stored["seq"], at, msgspec.convert(stored["data"], FACTS[stored["type"]]))


def plain(value: object) -> Json:
    """A typed value as JSON gives it back: dicts and lists."""
    data: Json = msgspec.json.decode(msgspec.json.encode(value))
    return data


def stored_form(seq: int, type: str, at: int, data: Json) -> Json:
    """An event as it is hashed, and as a record holds it."""
    return {"seq": seq, "type": type, "at": format_time(at), "data": data}


def to_millis(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def to_datetime(millis: int) -> datetime:
    return _EPOCH + millis * _MILLISECOND


@lru_cache(maxsize=1024)  # one moment is shown many times: in each event, column and view
def format_time(millis: int) -> str:
    return to_datetime(millis).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def chain_hash(previous: str, stored: Mapping[str, Any]) -> str:
    """The hash of an event in its stored form. `previous` is the game's id for the first.

    Sorted compact JSON is RFC 8785 for what events hold: ASCII keys, small integers, no floats.
    """
    return sha256((previous + _canonical(stored)).encode()).hexdigest()


def chained(previous: str, events: Iterable[Event]) -> Iterator[Json]:
    """Each event in its stored form, with its hash."""
    for event in events:
        stored = event.as_json()
        previous = stored["hash"] = chain_hash(previous, stored)
        yield stored


def redact(event: Event, seat: Seat | None) -> Json:
    """`event` as shown to whoever held `seat` when it happened; None is a spectator."""
    kind, data = event.type, plain(event.data)
    shown = {name: data[name] for name in PUBLIC_FIELDS[kind] if name in data}
    for name in PRIVATE_FIELDS[kind]:
        shown[name] = data[name] if seat in event.data.insiders else None
    return stored_form(event.seq, kind, event.at, shown)

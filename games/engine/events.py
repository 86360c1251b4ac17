"""Events: their stored form, their hash chain, and what each viewer may see of them."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any, NamedTuple

from games.engine.seats import Seat

Json = dict[str, Any]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode

#: The allow-list. A field that is not named here is in the record only.
PUBLIC_FIELDS: dict[str, tuple[str, ...]] = {
    "game_created": (
        "mode",
        "rules",
        "rules_version",
        "bot_level",
        "pace",
        "turn_seconds",
        "first_dealer",
        "commitment",
    ),
    "seat_taken": ("seat", "player"),
    "seat_away": ("seat",),
    "seat_back": ("seat",),
    "seat_left": ("seat",),
    "deck_cut": ("seat", "text"),
    "hand_dealt": ("hand_number", "dealer", "cut", "next_commitment"),
    "hand_seen": ("seat",),
    "bid_made": ("turn", "seat", "tricks", "blind", "by"),
    "card_played": ("turn", "seat", "card", "by"),
    "trick_won": ("seat",),
    "hand_scored": ("hand_number", "dealt_seq", "bids", "tricks_won", "teams", "seed"),
    "pace_changed": ("pace",),
    "game_finished": ("winner", "reason"),
    "game_abandoned": ("winner", "reason"),
}


class Event(NamedTuple):
    """A fact. `at` is in milliseconds since 1970; the events of one command share theirs."""

    seq: int
    type: str
    at: int
    data: Json

    def as_json(self) -> Json:
        return {"seq": self.seq, "type": self.type, "at": format_time(self.at), "data": self.data}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Event":
        at = to_millis(datetime.fromisoformat(stored["at"]))
        return cls(stored["seq"], stored["type"], at, stored["data"])


def to_millis(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def to_datetime(millis: int) -> datetime:
    return _EPOCH + millis * _MILLISECOND


def format_time(millis: int) -> str:
    return to_datetime(millis).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def chain_hash(previous: str, stored: Mapping[str, Any]) -> str:
    """The hash of an event in its JSON form. `previous` is the game's id for the first.

    Sorted compact JSON is RFC 8785 for what events hold: ASCII keys, small integers, no floats.
    """
    return sha256((previous + _canonical(stored)).encode()).hexdigest()


def redact(event: Event, seat: Seat | None) -> Json:
    """`event` as shown to whoever held `seat` when it happened; None is a spectator."""
    data = {field: event.data[field] for field in PUBLIC_FIELDS[event.type]}
    if event.type == "hand_seen":
        data["cards"] = event.data["cards"] if event.data["seat"] == seat else None
    return event._replace(data=data).as_json()

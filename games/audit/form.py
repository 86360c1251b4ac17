"""The audit's first pass: each event is well formed, in its place, and on the hash chain."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from games.engine.codec import decode_rules, options_of
from games.engine.events import Event, Json, chain_hash
from games.engine.facts import FACTS, GameCreated
from games.engine.policy import POLICIES, POLICY_VERSION
from games.engine.rules import RULES_VERSION

_TIME = re.compile(r"\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d:\d\d\.\d{3}Z", re.ASCII)
_ENVELOPE = {"seq", "type", "at", "data", "hash"}


class AuditFailure(Exception):
    """The first event that is wrong or missing, and why. `reason` quotes no card and no seed."""

    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(seq, reason)
        self.seq = seq
        self.reason = reason

    def __str__(self) -> str:
        return f"seq {self.seq}: {self.reason}"


class Link(NamedTuple):
    """An event of a sound chain, with its `data` exactly as it was stored."""

    event: Event
    stored: Json
    hash: str


def read_chain(game_id: str, entries: Iterable[Any]) -> Iterator[Link]:
    """Each event, up to the first that is malformed or off the chain."""
    if not isinstance(game_id, str) or not isinstance(entries, Iterable):
        raise AuditFailure(1, "A log needs a game's id and a list of events.")
    last_hash = game_id
    for seq, entry in enumerate(entries, start=1):
        # Before the hash: an editor that respells the times should not look like a forger.
        _check_envelope(seq, entry)
        last_hash = _check_hash(seq, entry, last_hash)
        event = _read_event(seq, entry)
        if isinstance(event.data, GameCreated):
            _check_settings(seq, event.data)
        yield Link(event, entry["data"], last_hash)


def _check_envelope(seq: int, entry: Any) -> None:
    if not isinstance(entry, Mapping) or entry.keys() != _ENVELOPE:
        raise AuditFailure(seq, "An event has exactly the fields seq, type, at, data and hash.")
    if type(entry["seq"]) is not int or entry["seq"] != seq:
        raise AuditFailure(seq, f"The sequence is broken: the event here is not numbered {seq}.")
    if type(entry["type"]) is not str or entry["type"] not in FACTS:
        raise AuditFailure(seq, "The event's type is unknown.")
    if not isinstance(entry["data"], dict):
        raise AuditFailure(seq, "The event's data must be an object.")
    if not (type(entry["at"]) is str and _TIME.fullmatch(entry["at"])):
        example = "2026-01-31T19:04:05.123Z"
        raise AuditFailure(seq, f"The event's at must be a time like {example}, as exported.")


def _check_hash(seq: int, entry: Mapping[str, Any], previous: str) -> str:
    unhashed = dict(entry)
    claimed = unhashed.pop("hash")
    try:
        actual = chain_hash(previous, unhashed)
    except (TypeError, ValueError, RecursionError):
        raise AuditFailure(seq, "The event cannot be written as canonical JSON.") from None
    if claimed != actual:
        raise AuditFailure(seq, "The hash does not follow from this event and the hash before it.")
    return actual


def _read_event(seq: int, entry: Mapping[str, Any]) -> Event:
    try:
        return Event.from_json(entry)
    except msgspec.ValidationError:
        # Its own message would quote the value, which may be a card.
        reason = f"In {entry['type']}, {_misfit(entry['type'], entry['data'])}."
        raise AuditFailure(seq, reason) from None
    except ValueError:
        raise AuditFailure(seq, "The event's at is not on the calendar.") from None


def _misfit(kind: str, data: Json) -> str:
    for field in msgspec.structs.fields(FACTS[kind]):
        if field.name in data:
            try:
                msgspec.convert(data[field.name], field.type)
            except msgspec.ValidationError:
                return f"{field.name} must be {_in_words(inspect.type_info(field.type))}"
        elif field.required:
            return f"{field.name} is missing"
    return "a field's name must be text"


def _in_words(form: inspect.Type) -> str:
    match form:
        case inspect.Metadata():
            return (form.extra_json_schema or {}).get("title") or _in_words(form.type)
        case inspect.UnionType():
            return " or ".join(map(_in_words, form.types))
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, form.values))}"
        case inspect.IntType():
            return "a whole number" + ("" if form.ge is None else f" from {form.ge} to {form.le}")
        case inspect.VarTupleType():
            return f"a list, each {_in_words(form.item_type)}"
    plain = {inspect.BoolType: "true or false", inspect.NoneType: "null", inspect.StrType: "text"}
    return plain.get(type(form), "an object of its usual form")


def _check_settings(seq: int, created: GameCreated) -> None:
    version = created.rules_version
    if not 1 <= version <= RULES_VERSION:
        reason = f"Its rules_version is unknown: this program reads up to {RULES_VERSION}."
        raise AuditFailure(seq, reason)
    try:
        decode_rules(version, created.rules)
    except ValueError:
        options = ", ".join(options_of(version))
        reason = f"In game_created, rules must be exactly {options}, as a table can have them."
        raise AuditFailure(seq, reason) from None
    if created.policy_version not in POLICIES:
        reason = f"Its policy_version is unknown: this program reads up to {POLICY_VERSION}."
        raise AuditFailure(seq, reason)

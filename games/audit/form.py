"""The audit's first pass: each event is well formed, in its place, and on the hash chain."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any, NamedTuple, get_args

from games.engine.cards import ALL_CARDS
from games.engine.commands import AbandonReason
from games.engine.decide import CUT_TEXT
from games.engine.events import PUBLIC_FIELDS, Event, chain_hash
from games.engine.rules import TARGET_SCORES, TRICKS_PER_HAND, Rules
from games.engine.seats import SEATS
from games.engine.state import TURN_SECONDS, BotLevel, By, Mode, Pace


class AuditFailure(Exception):
    """The first event that is wrong or missing, and why. `reason` quotes no card and no seed."""

    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(seq, reason)
        self.seq = seq
        self.reason = reason

    def __str__(self) -> str:
        return f"seq {self.seq}: {self.reason}"


class Form(NamedTuple):
    """What a value must be: as a test, and in words."""

    fits: Callable[[Any], object]
    words: str


def _one_of(choices: tuple[str, ...], words: str = "") -> Form:
    return Form(choices.__contains__, words or f"one of {', '.join(choices)}")


def _text(pattern: str, words: str) -> Form:
    matches = re.compile(pattern, re.ASCII).fullmatch
    return Form(lambda value: type(value) is str and matches(value), words)


def _number(allowed: range) -> Form:
    words = f"a whole number from {allowed[0]} to {allowed[-1]}"
    return Form(lambda value: type(value) is int and value in allowed, words)


def _or_null(form: Form) -> Form:
    return Form(lambda value: value is None or form.fits(value), f"null or {form.words}")


def _are_rules(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == {field.name for field in fields(Rules)}
        and all(_FLAG.fits(value[option]) for option in ("deuces", "jokers", "blind_nil"))
        and bool(_TARGET.fits(value["target_score"]))
    )


_FLAG = Form(lambda value: type(value) is bool, "true or false")
_TARGET = _number(TARGET_SCORES)
_SEAT = _one_of(SEATS)
_BY = _one_of(get_args(By))
_PACE = _one_of(get_args(Pace))
_SEED = _text("[0-9a-f]{64}", "64 lower-case hex digits")
_SALT = _text("[0-9a-f]{32}", "32 lower-case hex digits")
_UUID = _text("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "a UUID")
_TIME = _text(
    r"\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d:\d\d\.\d{3}Z", "a time like 2026-01-31T19:04:05.123Z"
)
_ENVELOPE = {"seq", "type", "at", "data", "hash"}

#: What people and chance chose. The audit can check only its form, and derives all the rest.
_CHOICES: dict[str, dict[str, Form]] = {
    "game_created": {
        "rules_version": Form(lambda value: type(value) is int, "a whole number"),
        "mode": _one_of(get_args(Mode)),
        "rules": Form(_are_rules, f"the three options and a target_score, {_TARGET.words}"),
        "bot_level": _one_of(get_args(BotLevel)),
        "pace": _PACE,
        "turn_seconds": _or_null(_number(TURN_SECONDS)),
        "first_dealer": _SEAT,
        "seed": _SEED,
        "salt": _SALT,
    },
    "seat_taken": {"seat": _SEAT, "player": _UUID},
    "seat_back": {"seat": _SEAT},
    "seat_left": {"seat": _SEAT},
    "deck_cut": {"seat": _SEAT, "text": _text(CUT_TEXT.pattern, "1 to 64 lower-case hex digits")},
    "hand_dealt": {"next_seed": _SEED, "salt": _SALT},
    "hand_seen": {"seat": _SEAT, "salt": _SALT},
    "bid_made": {
        "seat": _SEAT,
        "tricks": _number(range(TRICKS_PER_HAND + 1)),
        "blind": _FLAG,
        "by": _BY,
    },
    "card_played": {"seat": _SEAT, "card": _one_of(ALL_CARDS, "a card"), "by": _BY},
    "pace_changed": {"pace": _PACE},
    "game_abandoned": {"reason": _one_of(get_args(AbandonReason))},
}


def read_chain(game_id: str, entries: Iterable[Any]) -> Iterator[tuple[Event, str]]:
    """Each event with its hash, up to the first that is malformed or off the chain."""
    if not isinstance(game_id, str) or not isinstance(entries, Iterable):
        raise AuditFailure(1, "A log needs a game's id and a list of events.")
    last_hash = game_id
    for seq, entry in enumerate(entries, start=1):
        _check_envelope(seq, entry)
        # Read first: an editor that respells the times should not look like a forger.
        event = _read_event(seq, entry)
        last_hash = _check_hash(seq, entry, last_hash)
        _check_choices(event)
        yield event, last_hash


def _check_envelope(seq: int, entry: Any) -> None:
    if not isinstance(entry, Mapping) or entry.keys() != _ENVELOPE:
        raise AuditFailure(seq, "An event has exactly the fields seq, type, at, data and hash.")
    if type(entry["seq"]) is not int or entry["seq"] != seq:
        raise AuditFailure(seq, f"The sequence is broken: the event here is not numbered {seq}.")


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
    if type(entry["type"]) is not str or entry["type"] not in PUBLIC_FIELDS:
        raise AuditFailure(seq, "The event's type is unknown.")
    if not isinstance(entry["data"], dict):
        raise AuditFailure(seq, "The event's data must be an object.")
    if not _TIME.fits(entry["at"]):
        raise AuditFailure(seq, f"The event's at must be {_TIME.words}, as exported.")
    try:
        return Event.from_json(entry)
    except ValueError:
        raise AuditFailure(seq, "The event's at is not on the calendar.") from None


def _check_choices(event: Event) -> None:
    for name, form in _CHOICES.get(event.type, {}).items():
        if name not in event.data:
            raise AuditFailure(event.seq, f"In {event.type}, {name} is missing.")
        if not form.fits(event.data[name]):
            raise AuditFailure(event.seq, f"In {event.type}, {name} must be {form.words}.")

"""Compare a recorded event with the one that the rules give, and say how it differs."""

import json
import re
from typing import Any, NamedTuple

from games.audit.form import AuditFailure, Link
from games.engine.events import Event, plain

#: What it means when this field of this event is not what the rules give.
_MEANINGS = {
    ("game_created", "commitment"): "The seed does not match its commitment",
    ("hand_dealt", "next_commitment"): "The next seed does not match its commitment",
    ("hand_dealt", "hands"): "The deal does not follow from the committed seed and the cut",
    ("hand_dealt", "cut"): "The cut is not the one that the players made",
    ("hand_dealt", "dealer"): "The wrong seat deals",
    ("hand_seen", "cards"): "The cards seen are not the cards dealt",
    ("cards_passed", "to"): "The cards go to the wrong seat",
    ("trick_won", "seat"): "The trick has the wrong winner",
    ("hand_scored", "bids"): "The bids scored are not the bids made",
    ("hand_scored", "tricks_won"): "The tricks scored are not the tricks won",
    ("hand_scored", "teams"): "The score is wrong",
    ("hand_scored", "seed"): "The seed revealed does not match the hand's commitment",
    ("game_finished", "winner"): "The game has the wrong winner",
}
# A card is too short to be such a word, and a seed too long.
_WORD = re.compile("[a-z_]{3,24}")


class Difference(NamedTuple):
    path: tuple[str, ...]
    complaint: str


def check_match(link: Link, expected: Event) -> None:
    recorded = link.event
    if recorded.type != expected.type:
        reason = f"The rules call for {expected.type} here, not {recorded.type}."
        raise AuditFailure(recorded.seq, reason)
    if found := _difference(link.stored, plain(expected.data)):
        field = found.path[0] if found.path else ""
        meaning = _MEANINGS.get((expected.type, field), "The event is not what the rules give")
        where = ".".join((expected.type, *found.path))
        raise AuditFailure(recorded.seq, f"{meaning}: {where} {found.complaint}.")


def _difference(recorded: Any, expected: Any) -> Difference | None:
    """Stricter than `!=`, to which true, 1 and 1.0 are the same. Lists hold only cards."""
    if type(expected) is dict and isinstance(recorded, dict):
        return _field_difference(recorded, expected)
    if type(recorded) is type(expected) and recorded == expected:
        return None
    if _quotable(recorded) and _quotable(expected):
        return Difference((), f"is {json.dumps(recorded)}, not {json.dumps(expected)}")
    return Difference((), "differs")


def _field_difference(recorded: dict[Any, Any], expected: dict[str, Any]) -> Difference | None:
    for name, value in expected.items():
        if name not in recorded:
            return Difference((name,), "is missing")
        if found := _difference(recorded[name], value):
            return found._replace(path=(name, *found.path))
    if len(recorded) == len(expected):
        return None
    extra = next(name for name in recorded if name not in expected)
    return Difference((), f"has an extra field{f', {extra}' if _quotable(extra) else ''}")


def _quotable(value: Any) -> bool:
    """A reason may be shown while the game is live, so it quotes only numbers and plain words."""
    if isinstance(value, str):
        return bool(_WORD.fullmatch(value))
    return value is None or (isinstance(value, int | float) and abs(value) < 10**9)

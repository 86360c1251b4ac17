"""The forms of the values in events, and the marks that say who may see them.

A form's `title` words it for the audit, and its `kind` names it for the API's schema.
"""

from typing import Annotated, Any, TypeVar

from msgspec import Meta

from games.engine.cards import Card
from games.engine.rules import TRICKS_PER_HAND

_Value = TypeVar("_Value")

#: Shown to everyone who may read the game. A field with no mark is in the record alone.
Public = Annotated[_Value, "public"]
#: Shown to the event's `insiders`, and as null to everyone else.
Private = Annotated[_Value, "private"]

CUT_TEXT = "[0-9a-f]{1,64}"
LEVEL_NAME = "[a-z][a-z0-9_-]{0,31}"


def of_kind(kind: str) -> Meta:
    return Meta(extra={"kind": kind})


def _text(pattern: str, title: str, kind: str = "") -> Meta:
    return Meta(pattern=rf"\A(?:{pattern})\Z", title=title, extra={"kind": kind})


CardName = Annotated[Card, _text("[2-9TJQKA][SHCD]|[BL]J", "a card", "card")]
Cards = tuple[CardName, ...]
CutText = Annotated[str, _text(CUT_TEXT, "1 to 64 lower-case hex digits")]
Hex256 = Annotated[str, _text("[0-9a-f]{64}", "64 lower-case hex digits")]
#: Not one of a list, since a game outlasts the package that its bots came from.
LevelName = Annotated[str, _text(LEVEL_NAME, "a bot level's name", "level")]
Id = Annotated[str, of_kind("uuid")]
Time = Annotated[str, of_kind("time")]
PlayerId = Annotated[str, _text("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "a UUID", "uuid")]
Salt = Annotated[str, _text("[0-9a-f]{32}", "32 lower-case hex digits")]
StoredRules = Annotated[dict[str, Any], Meta(title="an object", extra={"kind": "rules"})]
Tricks = Annotated[int, Meta(ge=0, le=TRICKS_PER_HAND, description="0 is Nil.")]

#: For a list of words that will grow: the schema gives it as text.
OPEN_LIST = of_kind("open list")


def named(name: str) -> Meta:
    """Names an object with one value for each seat or team."""
    return Meta(extra={"name": name})


def some_of(name: str) -> Meta:
    """Like `named`, for an object that may leave any seat out."""
    return Meta(extra={"name": name, "partial": True})


def described(text: str) -> Meta:
    return Meta(description=text)

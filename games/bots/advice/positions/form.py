"""The written form of a position: one JSON object, read as people type it."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from games.engine.cards import Card, parse_card
from games.engine.events import Json
from games.engine.forms import Tricks
from games.engine.policy import MAX_HANDS
from games.engine.presets import PRESETS, check_options, choose_rules
from games.engine.rules import TRICKS_PER_HAND, Bid, Rules
from games.engine.seats import SEATS, TEAMS, Seat, Team, clockwise_from
from games.engine.state import PlayedHand

Name = TypeVar("Name", bound=str)
Value = TypeVar("Value")

#: Further from 0 than any game can get.
MOST_POINTS = 10_000_000


class BadPosition(ValueError):
    """The text names the cause, in one line."""


class _Bid(Struct, forbid_unknown_fields=True):
    tricks: Tricks
    blind: bool = False


class _LastHand(Struct, forbid_unknown_fields=True):
    bids: dict[str, _Bid]
    played: list[str]


class _Row(Struct):
    """A row of a game's `scoresheet` can be pasted whole."""

    bids: dict[str, _Bid]
    tricks_won: dict[str, Tricks]


class _Form(Struct, forbid_unknown_fields=True):
    dealer: str
    seat: str
    cards: list[str] | None
    bids: dict[str, _Bid | None] | None = None
    played: list[str] | None = None
    passes: dict[str, list[str] | None] | None = None
    preset: str | None = None
    rules: dict[str, Any] | None = None
    scores: dict[str, Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]] | None = None
    bags: dict[str, Annotated[int, Meta(ge=0)]] | None = None
    hand_number: Annotated[int, Meta(ge=1, le=MAX_HANDS)] | None = None
    last_hand: _LastHand | None = None
    scoresheet: list[_Row] | None = None


@dataclass(frozen=True)
class Written:
    """Each part is well formed. Whether they can all be true is not yet known."""

    rules: Rules
    dealer: Seat
    seat: Seat
    cards: tuple[Card, ...] | None  # None while face down
    bids: dict[Seat, Bid]
    passes: dict[Seat, tuple[Card, ...]]
    played: tuple[Card, ...]
    scores: dict[Team, int]
    bags: dict[Team, int]
    hand_number: int
    last_hand: PlayedHand | None
    scoresheet: tuple[Json, ...]


def read_position(line: str) -> Written:
    form = _parse(line)
    rules, level = _rules(form), dict.fromkeys(TEAMS, 0)
    bids, passes = _keyed(form.bids, SEATS, "bids"), _keyed(form.passes, SEATS, "passes")
    dealer = _one_of(form.dealer, SEATS, "dealer")
    return Written(
        rules=rules,
        dealer=dealer,
        seat=_one_of(form.seat, SEATS, "seat"),
        cards=None if form.cards is None else _cards(form.cards, rules, "cards"),
        bids={seat: Bid(bid.tricks, bid.blind) for seat, bid in bids.items() if bid},
        passes={seat: _cards(cards, rules, "passes") for seat, cards in passes.items() if cards},
        played=_cards(form.played or (), rules, "played"),
        scores=level | _keyed(form.scores, TEAMS, "scores"),
        bags=level | _keyed(form.bags, TEAMS, "bags"),
        hand_number=form.hand_number or 1,
        last_hand=_last_hand(form.last_hand, rules, dealer) if form.last_hand else None,
        scoresheet=tuple(map(_row, form.scoresheet or ())),
    )


def _row(form: _Row) -> Json:
    bids, won = _keyed(form.bids, SEATS, "scoresheet"), _keyed(form.tricks_won, SEATS, "scoresheet")
    if len(bids) + len(won) < 2 * len(SEATS) or sum(won.values()) != TRICKS_PER_HAND:
        raise BadPosition(
            "In `scoresheet`: a row needs four `bids`, and four `tricks_won` that add up to 13."
        )
    return {"bids": msgspec.to_builtins(bids), "tricks_won": won}


def _last_hand(form: _LastHand, rules: Rules, dealer: Seat) -> PlayedHand:
    """This hand's dealer was the first to bid in it."""
    bids, seats = _keyed(form.bids, SEATS, "last_hand"), clockwise_from(dealer)
    cards = _cards(form.played, rules, "last_hand")
    if len(bids) < len(SEATS) or len(cards) < len(rules.deck.cards):
        raise BadPosition("In `last_hand`: it needs all four `bids`, and all 52 cards as `played`.")
    made = tuple(Bid(bids[seat].tricks, bids[seat].blind) for seat in seats)
    return PlayedHand(seats[-1], made, " ".join(cards))


def _parse(line: str) -> _Form:
    try:
        return msgspec.convert(json.loads(line, object_pairs_hook=_object), _Form, strict=False)
    except json.JSONDecodeError as error:
        fault = f"{error.msg} at column {error.colno}"
        raise BadPosition(f"The line is not one JSON object in UTF-8: {fault}.") from None
    except RecursionError:
        raise BadPosition("The line is nested too deeply to be a position.") from None
    except ValueError as error:
        raise BadPosition(f"The line is not a position: {error}.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for typed, value in pairs:
        if (name := typed.strip().lower()) in fields:
            raise ValueError(f"it gives {_quoted(name)} twice")
        fields[name] = value
    return fields


def _rules(form: _Form) -> Rules:
    preset, options = _one_of(form.preset or "standard", PRESETS, "preset"), form.rules or {}
    try:
        check_options(options)
    except ValueError as error:
        raise BadPosition(f"In `rules`: {error}.") from None
    rules = choose_rules(options, preset)
    if found := rules.contradiction:
        raise BadPosition(f"In `rules`: {found.detail}")
    return rules


def _one_of(typed: str, names: Collection[Name], field: str) -> Name:
    for name in names:
        if name == typed.strip().lower():
            return name
    raise BadPosition(f"In `{field}`: {_quoted(typed)} is not one of {', '.join(names)}.")


def _keyed(
    values: dict[str, Value] | None, names: Collection[Name], field: str
) -> dict[Name, Value]:
    return {_one_of(key, names, field): value for key, value in (values or {}).items()}


def _cards(typed: Iterable[str], rules: Rules, field: str) -> tuple[Card, ...]:
    cards: list[Card] = []
    for text in typed:
        try:
            card = parse_card(text)
        except ValueError as error:
            raise BadPosition(f"In `{field}`: {_quoted(text)} is not a card. {error}") from None
        if card not in rules.deck.cards:
            raise BadPosition(f"In `{field}`: {card} is not in the deck that these rules use.")
        if card in cards:
            raise BadPosition(f"In `{field}`: {card} appears twice.")
        cards.append(card)
    return tuple(cards)


def _quoted(typed: str) -> str:
    return repr(typed[:40])

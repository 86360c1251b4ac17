"""Fold events into a state.

Nothing here validates or rescores: events are facts, so a rule fix cannot rewrite an old game.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeVar

from games.engine.cards import SPADES
from games.engine.events import PUBLIC_FIELDS, Event
from games.engine.rules import Bid, Play
from games.engine.seats import SEATS, Seat, left_of
from games.engine.state import Hand, Person, Settings, State

#: The fields of the state that an event changes.
Changes = dict[str, Any]
Frozen = TypeVar("Frozen", State, Hand, Person, Settings)


def evolve(state: State, event: Event) -> State:
    return _with(state, version=event.seq, at=event.at, **_CHANGES[event.type](state, event))


def replay(events: Iterable[Event], start: State | None = None) -> State:
    return reduce(evolve, events, start or State())


def _game_created(state: State, event: Event) -> Changes:
    data = event.data
    return {
        "settings": Settings.from_json(data),
        "created_at": event.at,
        "next_dealer": data["first_dealer"],
        "next_seed": data["seed"],
    }


def _seat_taken(state: State, event: Event) -> Changes:
    return {"people": {**state.people, event.data["seat"]: Person(event.data["player"])}}


def _seat_away(state: State, event: Event) -> Changes:
    return _person(state, event.data["seat"], away=True)


def _seat_back(state: State, event: Event) -> Changes:
    seat = event.data["seat"]
    changes = _person(state, seat, away=False, timeouts=0) | {"paused": False}
    if state.paused or state.to_move == seat:
        changes["turn_started_at"] = event.at
    return changes


def _seat_left(state: State, event: Event) -> Changes:
    return _person(state, event.data["seat"], away=False, left_seq=event.seq)


def _deck_cut(state: State, event: Event) -> Changes:
    return {"cuts": {**state.cuts, event.data["seat"]: event.data["text"]}}


def _hand_dealt(state: State, event: Event) -> Changes:
    data = event.data
    hand = Hand(
        number=data["hand_number"],
        dealer=data["dealer"],
        dealt_seq=event.seq,
        seed=state.next_seed,
        cards={seat: tuple(data["hands"][seat]) for seat in SEATS},
        to_move=left_of(data["dealer"]),
    )
    away = [person.away for person in state.present.values()]
    return {
        "status": "active",
        "paused": bool(away) and all(away),
        "hand": hand,
        "next_dealer": left_of(hand.dealer),
        "next_seed": data["next_seed"],
        "cuts": {},
        "pace_changes": 0,
        "turn_started_at": event.at,
        "person_moved_at": state.person_moved_at or event.at,
    }


def _hand_seen(state: State, event: Event) -> Changes:
    hand = _hand(state)
    return {"hand": _with(hand, seen=(*hand.seen, event.data["seat"]))}


def _bid_made(state: State, event: Event) -> Changes:
    hand, seat = _hand(state), event.data["seat"]
    bids = {**hand.bids, seat: Bid(event.data["tricks"], event.data["blind"])}
    return _moved(state, event) | {"hand": _with(hand, bids=bids, to_move=left_of(seat))}


def _card_played(state: State, event: Event) -> Changes:
    hand, seat, card = _hand(state), event.data["seat"], event.data["card"]
    hand = _with(
        hand,
        cards={**hand.cards, seat: tuple(held for held in hand.cards[seat] if held != card)},
        trick=(*hand.trick, Play(seat, card)),
        to_move=left_of(seat),
        spades_broken=hand.spades_broken or state.rules.deck.suit[card] == SPADES,
    )
    return _moved(state, event) | {"hand": hand}


def _trick_won(state: State, event: Event) -> Changes:
    hand, winner = _hand(state), event.data["seat"]
    cards = [play._asdict() for play in hand.trick]
    return {
        "last_trick": {"hand_number": hand.number, "cards": cards, "winner": winner},
        "hand": _with(
            hand,
            played=hand.played + hand.trick,
            trick=(),
            tricks_won={**hand.tricks_won, winner: hand.tricks_won[winner] + 1},
            to_move=winner,
        ),
    }


def _hand_scored(state: State, event: Event) -> Changes:
    row = {name: event.data[name] for name in PUBLIC_FIELDS[event.type] if name != "seed"}
    return {"scoresheet": (*state.scoresheet, row)}


def _pace_changed(state: State, event: Event) -> Changes:
    return {
        "settings": _with(state.settings, pace=event.data["pace"]),
        "pace_changes": state.pace_changes + 1,
    }


def _game_finished(state: State, event: Event) -> Changes:
    return {"status": "finished", "winner": event.data["winner"]}


def _game_abandoned(state: State, event: Event) -> Changes:
    return {"status": "abandoned", "paused": False}


def _moved(state: State, event: Event) -> Changes:
    seat, by = event.data["seat"], event.data["by"]
    changes = {"turn_number": event.data["turn"] + 1, "turn_started_at": event.at}
    if by == "player":
        return changes | _person(state, seat, timeouts=0) | {"person_moved_at": event.at}
    if by == "timeout":
        return changes | _person(state, seat, timeouts=state.people[seat].timeouts + 1)
    return changes


def _person(state: State, seat: Seat, **changes: Any) -> Changes:
    return {"people": {**state.people, seat: _with(state.people[seat], **changes)}}


def _with(old: Frozen, **changes: Any) -> Frozen:
    """`dataclasses.replace` without its `__init__`, which would be most of a replay's time."""
    new = object.__new__(type(old))
    vars(new).update(vars(old), **changes)
    return new


def _hand(state: State) -> Hand:
    if state.hand is None:
        raise ValueError("No hand has been dealt.")
    return state.hand


_CHANGES: dict[str, Callable[[State, Event], Changes]] = {
    "game_created": _game_created,
    "seat_taken": _seat_taken,
    "seat_away": _seat_away,
    "seat_back": _seat_back,
    "seat_left": _seat_left,
    "deck_cut": _deck_cut,
    "hand_dealt": _hand_dealt,
    "hand_seen": _hand_seen,
    "bid_made": _bid_made,
    "card_played": _card_played,
    "trick_won": _trick_won,
    "hand_scored": _hand_scored,
    "pace_changed": _pace_changed,
    "game_finished": _game_finished,
    "game_abandoned": _game_abandoned,
}

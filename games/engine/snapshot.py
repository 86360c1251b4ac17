"""A state as plain JSON data, so that a move need not replay the game. Only ever a cache."""

from collections.abc import Iterable, Sequence
from typing import Any

from games.engine.events import Json
from games.engine.rules import Bid, Play
from games.engine.state import Hand, Person, Settings, State

#: Raise it when State or `evolve` changes: older snapshots are then ignored.
FORMAT = 2


def to_snapshot(state: State) -> Json:
    """All of `state` but the scoresheet, which grows and rarely changes and so is kept apart."""
    fields = vars(state) | {
        "settings": vars(state.settings) | {"rules": vars(state.rules)},
        "people": {seat: vars(person) for seat, person in state.people.items()},
        # The deal depends on their order, and PostgreSQL's jsonb reorders an object's keys.
        "cuts": [list(cut) for cut in state.cuts.items()],
        "hand": _dump_hand(state.hand) if state.hand else None,
    }
    del fields["scoresheet"]
    return {"format": FORMAT, "state": fields}


def from_snapshot(snapshot: Json, scoresheet: Iterable[Json]) -> State | None:
    """The state that was saved, or None if it was saved in another format."""
    if snapshot.get("format") != FORMAT:
        return None
    fields = snapshot["state"]
    nested: Json = {
        "settings": Settings.from_json(fields["settings"]),
        "cuts": dict(fields["cuts"]),
        "people": {seat: Person(**person) for seat, person in fields["people"].items()},
        "hand": _load_hand(fields["hand"]) if fields["hand"] else None,
        "scoresheet": tuple(scoresheet),
    }
    return State(**fields | nested)


def _dump_hand(hand: Hand) -> Json:
    return vars(hand) | {
        "cards": {seat: " ".join(cards) for seat, cards in hand.cards.items()},
        "bids": [[seat, *bid] for seat, bid in hand.bids.items()],
        "played": _dump_plays(hand.played),
        "trick": _dump_plays(hand.trick),
    }


def _load_hand(fields: Json) -> Hand:
    nested: Json = {
        "cards": {seat: tuple(cards.split()) for seat, cards in fields["cards"].items()},
        "seen": tuple(fields["seen"]),
        "bids": {seat: Bid(*bid) for seat, *bid in fields["bids"]},
        "played": _load_plays(fields["played"]),
        "trick": _load_plays(fields["trick"]),
    }
    return Hand(**fields | nested)


def _dump_plays(plays: Sequence[Play]) -> str:
    return " ".join(word for play in plays for word in play)


def _load_plays(text: str) -> tuple[Play, ...]:
    words: list[Any] = text.split()
    return tuple(map(Play, words[::2], words[1::2]))

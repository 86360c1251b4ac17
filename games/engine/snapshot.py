"""A state as JSON text, so that a move need not replay the game. Only ever a cache."""

from functools import lru_cache
from zlib import crc32

import msgspec

from games.engine.events import Json
from games.engine.state import State

#: It changes with any field of State, a new rule option too. Other snapshots are then ignored.
FORMAT = crc32(msgspec.json.encode(msgspec.json.schema(State), order="sorted"))


class _Snapshot(msgspec.Struct):
    format: int = 0
    state: msgspec.Raw = msgspec.Raw()


_read_snapshot = msgspec.json.Decoder(_Snapshot).decode
_read_state = msgspec.json.Decoder(State).decode
# It is the same for all 56 moves of a hand, and in a long game it is most of the state.
_read_scoresheet = lru_cache(maxsize=256)(msgspec.json.Decoder(tuple[Json, ...]).decode)


def to_snapshot(state: State) -> str:
    """All of `state` but the scoresheet, which grows and rarely changes and so is kept apart."""
    fields = vars(state) | {"scoresheet": ()}
    return msgspec.json.encode({"format": FORMAT, "state": fields}).decode()


def scoresheet_text(state: State) -> str:
    return msgspec.json.encode(state.scoresheet, order="sorted").decode()


def from_snapshot(snapshot: str, scoresheet: str) -> State | None:
    """The state that was saved, or None if it was saved in another format."""
    saved = _read_snapshot(snapshot)
    return _state_from(bytes(saved.state), scoresheet) if saved.format == FORMAT else None


@lru_cache(maxsize=256)  # a stream has usually just read the state that its player moves from
def _state_from(saved: bytes, scoresheet: str) -> State:
    state = _read_state(saved)
    vars(state)["scoresheet"] = _read_scoresheet(scoresheet)  # it is new, so nobody sees it change
    return state

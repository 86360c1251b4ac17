"""Fill a database through the services, where playing that much over HTTP would take too long."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import UUID

from django.db import connection

from benchmarks.speed.meter import Requests
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire
from clubs.accounts import accounts
from clubs.models import Player
from games.bots.levels import bot_for
from games.bots.turn import take_turn
from games.engine.rules import Rules
from games.engine.settings import Settings
from games.engine.state import State
from games.engine.view import seat_view
from games.play import tables
from games.play.changes import locked

#: No game ends while it is measured, and no clock runs out.
ENDLESS = Settings(rules=Rules(target_score=10_000), bot_level="casual", pace="instant")

_rng = Random(1)


class Guest(NamedTuple):
    player: Player
    token: str


@contextmanager
def using(service: Service) -> Iterator[None]:
    """Point this process's Django at that service's database."""
    connection.settings_dict["PORT"] = urlsplit(service.database_url).port
    try:
        yield
    finally:
        connection.close()


def guest() -> Guest:
    return Guest(*accounts.create_guest())


def solo(host: Guest | None = None, club_id: UUID | None = None, **changes: Any) -> UUID:
    host = host or guest()
    settings = replace(ENDLESS, **changes)
    table = tables.create_game(host=host.player, settings=settings, club_id=club_id)
    return table.game.pk


def next_play(game_id: UUID, *, in_hand: int = 1) -> dict[str, Any]:
    """Play on until South is to play a card, in that hand or a later one. Gives that request."""
    with locked(game_id) as table:
        while not _south_plays(table.state, in_hand):
            table.perform(casual_move(table.state))
    card = seat_view(table.state, "south").legal_cards[0]
    return {"card": card, "turn": table.state.turn_number}


def plays(wire: Wire, games: list[UUID]) -> Requests:
    return [partial(wire.call, "POST", f"/games/{game}/plays", next_play(game)) for game in games]


def play_out(game_id: UUID) -> None:
    with locked(game_id) as table:
        while not table.state.over:
            table.perform(casual_move(table.state))


def _south_plays(state: State, in_hand: int) -> bool:
    playing = state.hand is not None and state.hand.phase == "playing"
    return playing and state.to_move == "south" and state.hand_number >= in_hand


def casual_move(state: State) -> Any:
    move = take_turn(bot_for("casual"), state, _rng)
    return replace(move, by="player") if move.seat in state.present else move

"""Set tables up through the services, outside what is measured."""

from dataclasses import replace
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

from clubs.models import Player
from clubs.services import accounts, clubs
from games.bots.levels import bot_for
from games.bots.turn import take_turn
from games.engine.rules import Rules
from games.engine.settings import Settings
from games.engine.state import State
from games.engine.view import seat_view
from games.lobby import invites
from games.models import Game
from games.services import tables
from games.services.changes import locked

#: No game ends while it is measured, and no clock runs out.
ENDLESS = Settings(rules=Rules(target_score=10_000), bot_level="casual", pace="instant")

_rng = Random(1)


class Guest(NamedTuple):
    player: Player
    token: str


class Seated(NamedTuple):
    game_id: UUID
    guests: list[Guest]

    @property
    def path(self) -> str:
        return f"/games/{self.game_id}"


def guest() -> Guest:
    return Guest(*accounts.create_guest())


def solo(host: Guest | None = None, club_id: UUID | None = None, **changes: Any) -> Seated:
    host = host or guest()
    settings = replace(ENDLESS, **changes)
    table = tables.create_game(host=host.player, settings=settings, club_id=club_id)
    return Seated(table.game.pk, [host])


def duo(**changes: Any) -> Seated:
    host, partner = guest(), guest()
    club = clubs.found_club(founder=host.player, name="Benchmark").club
    clubs.add_member(club_id=club.pk, player=partner.player)
    game_id = solo(host, club.pk, mode="duo", turn_seconds=3600, **changes).game_id
    invite = invites.invite(game_id=game_id, host=host.player, player_id=partner.player.pk)
    invites.accept(invite_id=invite.pk, player=partner.player)
    return Seated(game_id, [host, partner])


def next_play(seated: Seated, *, in_hand: int = 1) -> dict[str, Any]:
    """Play on until South is to play a card, in that hand or a later one. Gives that request."""
    with locked(seated.game_id) as table:
        while not _south_plays(table.state, in_hand):
            table.perform(_casual_move(table.state))
    card = seat_view(table.state, "south").legal_cards[0]
    return {"card": card, "turn": table.state.turn_number}


def play_out(seated: Seated) -> None:
    with locked(seated.game_id) as table:
        while not table.state.over:
            table.perform(_casual_move(table.state))


def clear_tables() -> None:
    """So that one measure's games are no work for the next one's sweeper."""
    for game_id in Game.objects.filter(ended_at=None).values_list("pk", flat=True):
        tables.end_game(game_id=game_id)


def _south_plays(state: State, in_hand: int) -> bool:
    playing = state.hand is not None and state.hand.phase == "playing"
    return playing and state.to_move == "south" and state.hand_number >= in_hand


def _casual_move(state: State) -> Any:
    move = take_turn(bot_for("casual"), state, _rng)
    return replace(move, by="player") if move.seat in state.present else move

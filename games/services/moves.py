"""What a seated player does at the table."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from clubs.models import Player
from common import limits
from games.engine import commands
from games.engine.cards import Card
from games.engine.commands import Command, Move
from games.engine.facts import Phrase
from games.engine.rules import Bid
from games.engine.seats import Seat
from games.engine.settings import Pace
from games.services.access import readable, require_seat
from games.services.changes import change
from games.services.tables import leaving
from games.store import log
from games.store.table import Table


def bid(
    *, game_id: UUID, player: Player, tricks: int, blind: bool = False, turn: int | None = None
) -> Table:
    what = {"tricks": tricks, "blind": blind}
    return _move(
        game_id, player, turn, what, lambda seat: commands.MakeBid(seat, Bid(tricks, blind), turn)
    )


def play(*, game_id: UUID, player: Player, card: Card, turn: int | None = None) -> Table:
    what = {"card": card}
    return _move(game_id, player, turn, what, lambda seat: commands.PlayCard(seat, card, turn))


def pass_cards(
    *, game_id: UUID, player: Player, cards: list[Card], turn: int | None = None
) -> Table:
    what = {"cards": sorted(cards)}
    return _move(
        game_id, player, turn, what, lambda seat: commands.PassCards(seat, tuple(cards), turn)
    )


def look(*, game_id: UUID, player: Player, hand_number: int | None = None) -> Table:
    return _from_seat(game_id, player, lambda seat: commands.Look(seat, hand_number))


def cut(*, game_id: UUID, player: Player, text: str, hand_number: int | None = None) -> Table:
    return _from_seat(game_id, player, lambda seat: commands.Cut(seat, text, hand_number))


def resume(*, game_id: UUID, player: Player) -> Table:
    return _from_seat(game_id, player, commands.Resume)


def say(*, game_id: UUID, player: Player, phrase: Phrase) -> Table:
    return _from_seat(game_id, player, lambda seat: commands.Say(seat, phrase))


def change_pace(*, game_id: UUID, player: Player, pace: Pace | None = None) -> Table:
    def act(table: Table) -> None:
        require_seat(table, player)
        before = table.state
        table.perform(commands.ChangePace(pace or before.settings.pace))
        if table.unsaved:
            limits.PACE_CHANGES.check(lambda: before.pace_changes)

    return change(readable(game_id, player), act)


def leave(*, game_id: UUID, player: Player) -> Table:
    def act(table: Table) -> None:
        gone = table.state.has_sat(str(player.pk)) and not leaving(table, player)
        if not gone:
            table.perform(leaving(table, player) or commands.Leave(require_seat(table, player)))

    return change(readable(game_id, player), act)


def _from_seat(game_id: UUID, player: Player, command: Callable[[Seat], Command]) -> Table:
    return change(
        readable(game_id, player), lambda table: table.perform(command(require_seat(table, player)))
    )


def _move(
    game_id: UUID,
    player: Player,
    turn: int | None,
    what: dict[str, Any],
    move: Callable[[Seat], Move],
) -> Table:
    def act(table: Table) -> None:
        if not _already_made(table, player, turn, what):
            table.perform(move(require_seat(table, player)))

    return change(readable(game_id, player), act)


def _already_made(table: Table, player: Player, turn: int | None, what: dict[str, Any]) -> bool:
    """Whether this is a retry: the player themselves made this very move at this number."""
    if turn is None or not 1 <= turn < table.state.turn_number:
        return False
    found = log.move_at(table.game.pk, turn)
    if found is None:
        return False
    seq, made = found
    theirs = made["by"] == "player" and made["seat"] == table.state.seat_of(str(player.pk), seq)
    if "cards" in made:  # a pass is the same in any order
        made["cards"].sort()
    return theirs and what.items() <= made.items()

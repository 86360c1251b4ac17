"""What a seated player does at a table, which was loaded for them."""

from collections.abc import Callable
from typing import Any

from clubs.models import Player
from common import limits
from games.engine import commands
from games.engine.cards import Card
from games.engine.commands import Command
from games.engine.facts import Phrase
from games.engine.rules import Bid
from games.engine.seats import Seat
from games.engine.settings import Pace
from games.play.access import require_host, require_seat
from games.play.changes import change
from games.play.tables import leaving
from games.store import log
from games.store.table import Table


def bid(
    *, table: Table, player: Player, tricks: int, blind: bool = False, turn: int | None = None
) -> Table:
    what = {"tricks": tricks, "blind": blind}
    return _move(
        table, player, turn, what, lambda seat: commands.MakeBid(seat, Bid(tricks, blind), turn)
    )


def play(*, table: Table, player: Player, card: Card, turn: int | None = None) -> Table:
    what = {"card": card}
    return _move(table, player, turn, what, lambda seat: commands.PlayCard(seat, card, turn))


def pass_cards(
    *, table: Table, player: Player, cards: list[Card], turn: int | None = None
) -> Table:
    what = {"cards": sorted(cards)}
    return _move(
        table, player, turn, what, lambda seat: commands.PassCards(seat, tuple(cards), turn)
    )


def claim(*, table: Table, player: Player, turn: int | None = None) -> Table:
    return _move(table, player, turn, {"by": "claim"}, lambda seat: commands.Claim(seat, turn))


def concede(*, table: Table, player: Player, hand_number: int | None = None) -> Table:
    def act(table: Table) -> None:
        seat = require_seat(table, player)
        if not (table.state.end_reason == "conceded" and seat in table.state.conceding):
            table.perform(commands.Concede(seat, hand_number))

    return change(table, act)


def look(*, table: Table, player: Player, hand_number: int | None = None) -> Table:
    return _from_seat(table, player, lambda seat: commands.Look(seat, hand_number))


def cut(*, table: Table, player: Player, text: str, hand_number: int | None = None) -> Table:
    return _from_seat(table, player, lambda seat: commands.Cut(seat, text, hand_number))


def resume(*, table: Table, player: Player) -> Table:
    return _from_seat(table, player, commands.Resume)


def ready(*, table: Table, player: Player) -> Table:
    return _from_seat(table, player, commands.Ready)


def say(*, table: Table, player: Player, phrase: Phrase) -> Table:
    return _from_seat(table, player, lambda seat: commands.Say(seat, phrase))


def change_table(
    *, table: Table, player: Player, pace: Pace | None = None, locked: bool | None = None
) -> Table:
    def act(table: Table) -> None:
        require_seat(table, player)
        before = table.state
        table.perform(commands.ChangePace(pace or before.settings.pace))
        if table.unsaved:
            limits.PACE_CHANGES.check(lambda: before.pace_changes)
        if locked is not None:
            require_host(table, player, "locks or unlocks it")
            table.perform(commands.ChangeLock(locked))
            if locked != before.locked:
                limits.SEAT_CHANGES.spend(player.pk)

    return change(table, act)


def leave(*, table: Table, player: Player) -> Table:
    def act(table: Table) -> None:
        if command := leaving(table, player):
            table.perform(command)
        elif not table.state.has_sat(str(player.pk)):
            require_seat(table, player)  # refuses a spectator; one who has left changes nothing

    return change(table, act)


def _from_seat(table: Table, player: Player, command: Callable[[Seat], Command]) -> Table:
    return change(table, lambda table: table.perform(command(require_seat(table, player))))


def _move(
    table: Table,
    player: Player,
    turn: int | None,
    what: dict[str, Any],
    move: Callable[[Seat], Command],
) -> Table:
    def act(table: Table) -> None:
        if not _already_made(table, player, turn, what):
            table.perform(move(require_seat(table, player)))

    return change(table, act)


def _already_made(table: Table, player: Player, turn: int | None, what: dict[str, Any]) -> bool:
    """Whether this is a retry: the player themselves made this very move at this number."""
    if turn is None or not 1 <= turn < table.state.turn_number:
        return False
    found = log.move_at(table.game.pk, turn)
    if found is None:
        return False
    seq, made = found
    theirs = made["seat"] == table.state.seat_of(str(player.pk), seq)
    if "cards" in made:  # a pass is the same in any order
        made["cards"].sort()
    return theirs and ({"by": "player"} | what).items() <= made.items()

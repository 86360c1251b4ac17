"""What an action would do to one game or player in particular, for its confirmation."""

from collections.abc import Iterator
from contextlib import suppress

from clubs.membership.admin.members import fate_of_clubs
from clubs.models import Player
from games.engine.forfeits import forfeiters, is_covered
from games.engine.seats import Seat
from games.models import Game
from games.play.access import is_sealed
from games.play.tables import unfinished_games
from games.store.loading import game_rows
from games.store.table import DamagedGame, Table

SUSPENSION = (
    "They leave their tables, their invites and the queue at once, and a bot takes each seat. "
    "Until it ends they can only sign in, export their data or delete their account. It passes to "
    "any new account that brings their email, identity or external id."
)
NAME_RESET = "The name becomes “Player” and their tag, and is locked until staff unlock it."
NAME_LOCKED = "They keep their present name, and cannot change it until it is unlocked."
VOIDING = (
    "This cannot be undone. The game keeps its log and its replay, but leaves all statistics. Each "
    "of its players gets back the rating that it moved, and nobody else's changes."
)
DEACTIVATION = (
    "They cannot sign in or play until they are reactivated, and they leave the queue and the "
    "ratings' leaderboard. They keep their clubs and seats. A turn clock plays for them, and a "
    "game without one waits."
)


def of_ending(game: Game) -> str:
    if game.ended_at:
        return "It is over already, and stays as it is."
    try:
        table = game_rows([game.pk])[0].table()
    except DamagedGame:
        return "It is damaged, and so cannot be ended."
    if is_sealed(game):
        fate = "The entrant's board is used up" if table.state.sitters else "Par is played again"
        return f"{fate}, and its cards stay sealed until the tournament closes."
    return _of_ratings(table) if table.state.settings.rated else ""


def of_deactivating(player: Player) -> str:
    return " ".join(
        f"They will forfeit {table.game}, which is rated, unless they are back in time."
        for table, _ in _rated_seats(player)
    )


def of_signing_out(player: Player) -> str:
    return "A guest, who loses the account for good." if player.guest else ""


def of_suspending(player: Player) -> str:
    return " ".join(
        f"{table.game} ends, as their partner has forfeited it."
        if is_covered(table.state, seat)
        else f"They forfeit {table.game}, which is rated."
        for table, seat in _rated_seats(player)
    )


def of_erasing(player: Player) -> str:
    return f"{of_suspending(player)} {fate_of_clubs(player)}".strip()


def _of_ratings(table: Table) -> str:
    state = table.state
    if not state.settings.forfeit_after and forfeiters(state):
        return "It was dealt by version 1.1.0 and has a forfeit, so all four are rated by that."
    losers = [seat for seat, why in state.forfeits.items() if why != "never_came"]
    names = [
        f"{table.names[state.people[seat].player] or 'An erased player'} ({seat.title()})"
        for seat in losers
        if not is_covered(state, seat)
    ]
    if not names:
        return "It is rated, but no rating changes."
    return f"Rated as having lost, for a forfeit: {' and '.join(names)}. No other rating changes."


def _rated_seats(player: Player) -> Iterator[tuple[Table, Seat]]:
    """Those that the player holds, and has not forfeited."""
    for row in game_rows(unfinished_games(player)):
        with suppress(DamagedGame):
            table = row.table()
            seat = table.state.seat_of(str(player.pk))
            if seat and table.state.settings.rated and seat not in forfeiters(table.state):
                yield table, seat

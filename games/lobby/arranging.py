"""Opening a table whose seats are already given out, as the queue, leagues and the operator do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from clubs.models import Player
from common.problems import Problem, invalid
from games import notify
from games.engine.commands import Start
from games.engine.rules import Rules
from games.engine.seats import SEATS, Seat, Team, partner_of, team_of
from games.engine.settings import Settings
from games.hooks import Rater, tell
from games.models import ARRANGED, Game
from games.play import tables
from games.play.changes import save
from games.play.endings import opening_of
from games.store.table import Table

RATED_PRESETS = ("standard", "quick")
#: For rated games and the queue's, whose players cannot agree among themselves to stop.
MAX_HANDS = 20
#: This many moves made for a player forfeit a rated game.
FORFEIT_AFTER = 14


def arrange(game: Game, settings: Settings, seats: Mapping[Seat, Player]) -> Table:
    """Bots get the other seats. The caller has locked the players, and knows that they may sit."""
    open_tables([table := seated(game, settings, seats)])
    return table


def seated(game: Game, settings: Settings, seats: Mapping[Seat, Player]) -> Table:
    """The first half of `arrange`, which writes nothing."""
    game.labels[ARRANGED] = True
    table = tables.new_table(game, settings)
    for seat, player in seats.items():
        tables.take_seat(table, seat, player, capped=False)
    if not settings.ready_seconds:
        table.perform(Start())
    return table


def open_tables(new: Sequence[Table]) -> None:
    save(new)
    for table in new:
        notify.changed(*map(UUID, table.names))
        wait = {"ready_seconds": table.state.settings.ready_seconds}
        tell("game.opened", opening_of(table) | wait)


def check_rated(preset: str) -> None:
    if not Rater.all():
        raise Problem("forbidden", "This server keeps no ratings.", "no_ratings")
    if preset not in RATED_PRESETS:
        detail = f"A rated game is {' or '.join(RATED_PRESETS)}."
        raise invalid("preset", detail, "preset_not_rated", choices=list(RATED_PRESETS))


def bounded(rules: Rules) -> Rules:
    return replace(rules, max_hands=rules.max_hands or MAX_HANDS)


def rated(
    settings: Settings, seated: Mapping[Seat, UUID], pairs: tuple[Team, ...] = ()
) -> Settings:
    """`pairs` are the teams whose partners chose each other."""
    covered = tuple(
        seat
        for seat in SEATS
        if team_of(seat) not in pairs
        and any(rater.covers(seated[seat], seated[partner_of(seat)]) for rater in Rater.all())
    )
    return replace(settings, rated=True, pairs=pairs, forfeit_after=FORFEIT_AFTER, covered=covered)

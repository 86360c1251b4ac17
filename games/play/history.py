"""Looking back: lists of games, a game at an earlier version, and its record."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

import orjson
from django.db.models import F, Prefetch, QuerySet

from clubs.models import Player
from common.problems import Problem, invalid
from games.audit.record import build_record
from games.engine.cards import Order
from games.engine.events import Json
from games.engine.evolve import replay
from games.engine.seats import SEATS
from games.hooks import InView
from games.models import Game, Sitter
from games.play.access import games_of
from games.play.rendering import bare_view, joined
from games.store import log
from games.store.table import Table, reading

#: A game is created and its host seated in one request, so nobody ever had version 1.
_HOST_SEATED = 2


def listed_games(
    player: Player | None, *, club: UUID | None = None, status: Collection[str] = (), mode: str = ""
) -> QuerySet[Game]:
    """A player's games, or else all, with `listed_at` and `listed_id`, which an index orders."""
    games: QuerySet[Any]
    unfinished = bool(status) and {*status} <= {"waiting", "active"}
    if player:
        games = games_of(player, unfinished=unfinished)
        games = games.annotate(listed_at=F("sitters__opened_at"), listed_id=F("sitters__game"))
    else:
        games = Game.objects.exclude(sweep_at=None) if unfinished else Game.objects.all()
        games = games.annotate(listed_at=F("created_at"), listed_id=F("id"))
    if club:
        games = games.filter(club=club)
    if status:
        games = games.filter(status__in=status)
    if mode:
        games = games.filter(mode=mode)
    return with_sitters(games.filter(set_aside=False))


def with_sitters(games: QuerySet[Game]) -> QuerySet[Game]:
    """For lists: with everyone who sat, and without the state."""
    sitters = Prefetch("sitters", Sitter.objects.select_related("player"))
    return games.defer("plan", "snapshot", "scoresheet").prefetch_related(sitters)


def table_at(table: Table, version: int) -> Table:
    """The table as it stood at the end of the command that wrote event `version`."""
    game_id, latest = table.game.pk, table.state.version
    if not 1 <= version <= latest:
        detail = f"This game's versions run from 1 to {latest}."
        raise invalid("version", detail, "no_such_version", min=1, max=latest)
    version = max(version, _HOST_SEATED)
    with reading(game_id):
        # The events of one command share their time, and there are never many.
        rows = log.rows(game_id, upto=min(version + 20, latest))
        rows = [row for row in rows if row.seq <= version or row.at == rows[version - 1].at]
        then = Game(id=game_id, club_id=table.game.club_id, log_hash=rows[-1].hash)
        state = replay(row.event() for row in rows)
    then.labels, then.void = table.game.labels, table.game.void
    # Whoever gave a seat up before the deal is no longer among the table's names.
    gone = {*state.holders.values()} - table.names.keys()
    names = Player.objects.filter(pk__in=gone).values_list("pk", "display_name") if gone else ()
    return Table(then, state, table.names | {str(pk): name for pk, name in names}, table.metadata)


def replay_view(table: Table, viewer: UUID, version: int, order: Order = "suit") -> Json:
    """The view that `viewer` had at `version`; once the game is over, with every seat's cards."""
    then = table_at(table, version)
    hand, deck = then.state.hand, then.state.rules.deck
    hands = {seat: deck.sorted(hand.cards[seat] if hand else (), order) for seat in SEATS}
    view = bare_view(then, viewer, order) | {"hands": hands if table.state.over else None}
    return view | joined(then, (hook.replay_fields(then, viewer) for hook in InView.all()))


def record_of(table: Table) -> Json:
    """The whole log with nothing hidden."""
    if not table.state.over:
        raise Problem("game_not_over", "The record shows every card, so it waits for the end.")
    names = {seat: table.names[each.player] or None for seat, each in table.state.people.items()}
    with reading(table.game.pk):
        events = log.as_json(log.each_stored(table.game.pk, table.state.version))
    return build_record(str(table.game.pk), names, ()) | {"events": orjson.Fragment(events)}

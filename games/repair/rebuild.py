"""Make the projections and snapshots again, from the log alone.

The work is done without a lock, and only what differs is written, so that play goes on beside it.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from common.db import write_transaction
from games.audit.form import AuditFailure, read_chain
from games.engine.evolve import replay
from games.engine.state import State
from games.models import Event, Game, Pack, Result, Standing, Voiding
from games.play.plans import sweep_at
from games.repair.audit import stored_log
from games.repair.mismatch import projection_fault
from games.store import projection, results
from games.store.append import write_sitters
from games.store.loading import lock
from games.store.packs import DamagedPack, unpack
from games.store.table import UNREADABLE


class NotRebuilt(Exception):
    """The game was left as it was found. The text says why, and quotes no card or seed."""


def rebuild_game(game_id: UUID, *, accept_log: bool = False) -> bool:
    """Whether anything had to be written.

    The row's `version` and `log_hash` are the only evidence of a log that was cut short or
    rewritten whole, so they are overruled only with `accept_log`.
    """
    while True:
        game = Game.objects.get(pk=game_id)
        state, log_hash = _replayed(game, accept_log)
        if not projection_fault(game, state, log_hash) and projection.cached_state(game) == state:
            return False
        with write_transaction():
            lock([game_id])
            if Game.objects.filter(pk=game_id, version=game.version).exists():
                _write(game, state, log_hash)
                return True


def games_without_results(game_ids: Collection[UUID]) -> list[UUID]:
    """Those that are over, in the order that they ended, which is what their results must keep."""
    games = Game.objects.filter(pk__in=game_ids) if game_ids else Game.objects.all()
    games = games.filter(result=None)
    rows = Event.objects.filter(game__in=games, type__in=("game_finished", "game_abandoned"))
    ended = dict(rows.values_list("game", "at"))
    for pack in Pack.objects.filter(game__in=games).iterator(chunk_size=100):
        with suppress(DamagedPack):
            *_, last = unpack(pack)
            ended[pack.game_id] = datetime.fromisoformat(last["at"])
    return sorted(ended, key=ended.__getitem__)


def rebuild_standings(player_id: UUID) -> None:
    """Run it after the player's games are rebuilt."""
    if results.standings_stored(player_id) == results.standings_earned(player_id):
        return
    with write_transaction():
        results.lock()
        Standing.objects.filter(player=player_id).delete()
        Standing.objects.bulk_create(
            Standing(player_id=player_id, club_id=club_id, **counts)
            for club_id, counts in results.standings_earned(player_id).items()
        )


def _replayed(game: Game, accept_log: bool) -> tuple[State, str]:
    try:
        links = list(read_chain(str(game.pk), stored_log(game.pk)))
        state, log_hash = replay(link.event for link in links), links[-1].hash
    except AuditFailure as failure:
        raise NotRebuilt(f"Its log is damaged at {failure}") from None
    except UNREADABLE:
        raise NotRebuilt("Its log cannot be replayed. Audit it to see where.") from None
    if game.log_hash and not accept_log:
        if game.version > state.version:
            raise NotRebuilt(
                f"Its log stops at seq {state.version}, but its row has reached {game.version}."
            )
        if game.log_hash not in (link.hash for link in links):
            raise NotRebuilt("No event in its log has the hash that its row recorded.")
    return state, log_hash


def _write(game: Game, state: State, log_hash: str) -> None:
    columns = projection.fixed_columns(state) | projection.moving_columns(state)
    columns |= projection.cache_columns(game.pk, state)
    columns["waiting_since"] = projection.waiting_since(state)
    game.void = columns["void"] = Voiding.objects.filter(game=game).exists()
    Game.objects.filter(pk=game.pk).update(
        **columns, log_hash=log_hash, sweep_at=sweep_at(state), plan="", set_aside=False
    )
    Game.objects.filter(pk=game.pk, audit_failed=True).update(audited_at=None)  # so it is due again
    write_sitters(game.pk, state)
    results.lock()
    if state.over:  # in place, so that it keeps its position
        Result.objects.update_or_create(game=game, defaults=projection.result(state))
    else:
        Result.objects.filter(game=game).delete()
    results.write_figures(game, state)

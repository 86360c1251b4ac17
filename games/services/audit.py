"""Audit stored games: each log by the pure checker, then everything that was made from it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from uuid import UUID

import orjson
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet

from clubs.models import Player
from common.problems import not_found
from games import models
from games.audit.checker import Audited, AuditFailure, audit_log
from games.engine.events import Event, Json, to_millis
from games.engine.evolve import replay
from games.engine.snapshot import from_snapshot, to_snapshot
from games.engine.state import State
from games.models import Game
from games.services.history import FIGURES
from games.services.rebuild import standings_from_games
from games.store import log, projection, triggers

_BATCH = 500
#: What reading a value of the wrong shape raises.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError)


@dataclass(frozen=True)
class Verdict:
    """`fault` is empty for a sound game. It never quotes a card or a seed."""

    game_id: UUID
    fault: str = ""
    events: int = 0
    last_hash: str = ""

    @property
    def ok(self) -> bool:
        return not self.fault


class _Mismatch(Exception):
    """The log is sound, but something made from it is not."""


def audit_game(game_id: UUID, *, standings: bool = True) -> Verdict:
    """Check a game's log, its row and its players' standings. It takes no lock.

    A caller that audits many games may leave out the standings and check each player's once.
    """
    return _audit(game_id, audit_standings if standings else lambda player_id: "")


def audit_games(game_ids: Iterable[UUID]) -> list[Verdict]:
    once_a_player = cache(audit_standings)
    return [_audit(game_id, once_a_player) for game_id in game_ids]


def _audit(game_id: UUID, check_standings: Callable[[UUID], str]) -> Verdict:
    with _one_moment():
        try:
            game = Game.objects.filter(pk=game_id).first()
        except UNREADABLE:
            return Verdict(game_id, "The game's row cannot be read.")
        if game is None:
            raise not_found("game")
        try:
            audited = audit_log(str(game_id), _stored_events(game_id), must_be_over=False)
            _check_row(game, audited)
            _check_cache(game, audited.state)
        except (AuditFailure, _Mismatch) as failure:
            return Verdict(game_id, str(failure))
        fault = " ".join(filter(None, map(check_standings, projection.standings(audited.state))))
    return Verdict(game_id, fault, audited.state.version, audited.last_hash)


def audit_standings(player_id: UUID) -> str:
    """What is wrong with a player's standings, or nothing."""
    player, whose = Player(pk=player_id), f"The standings of player {player_id}"
    with _one_moment():
        try:
            earned = standings_from_games(player)
        except UNREADABLE:
            return f"{whose} cannot be added up, as one of their games is unreadable."
        stored = {row["club"]: row for row in player.standings.values("club", *FIGURES)}
    for club_id in earned.keys() | stored.keys():
        for name in FIGURES:
            found, due = stored.get(club_id, {}).get(name, 0), earned.get(club_id, Counter())[name]
            if found != due:
                where = f"in club {club_id}" if club_id else "outside clubs"
                return f"{whose} {where} give {name} as {found}, but their games make it {due}."
    return ""


def audit_triggers() -> str:
    """What is wrong with the append-only triggers, or nothing."""
    if missing := triggers.missing():
        return (
            f"The log is not append-only: {', '.join(missing)} should be in place. "
            "`spades-api migrate` puts triggers back."
        )
    return ""


def each_id(rows: QuerySet[Any]) -> Iterator[UUID]:
    """In batches, so that memory stays flat and no cursor is held open meanwhile."""
    ids = rows.order_by("pk").values_list("pk", flat=True)
    batch = list(ids[:_BATCH])
    while batch:
        yield from batch
        batch = list(ids.filter(pk__gt=batch[-1])[:_BATCH])


@contextmanager
def _one_moment() -> Iterator[None]:
    """Read as of one moment, so that a move made meanwhile is seen either whole or not at all.

    Not `atomic`, which on SQLite takes the write lock and would hold up every table.
    """
    connection.ensure_connection()
    raw, sqlite = connection.connection, connection.vendor == "sqlite"
    if raw.in_transaction if sqlite else connection.in_atomic_block or raw.info.transaction_status:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            with suppress(DatabaseError):  # a lost connection has already raised its own error
                cursor.execute("ROLLBACK")


def _stored_events(game_id: UUID) -> Iterator[Json]:
    """The log in the record's form."""
    rows = models.Event.objects.filter(game=game_id).order_by("seq")
    columns = rows.values_list("seq", "type", "at", "data", "hash", "turn")
    place = 1
    try:
        # Not `iterator()`: a failed audit stops reading, and psycopg can deadlock when the garbage
        # collector closes the cursor that was left open.
        for seq, kind, at, data, digest, turn in columns:
            yield Event(seq, kind, to_millis(at), data).as_json() | {"hash": digest}
            # After the checker has had it, so that a changed event is blamed as such.
            if turn != data.get("turn"):
                raise AuditFailure(seq, "Its turn column is not the turn in its data.")
            place += 1
    except UNREADABLE:
        raise AuditFailure(place, "The stored event cannot be read.") from None


def _check_row(game: Game, audited: Audited) -> None:
    state = audited.state
    if isinstance(game.version, int) and game.version > state.version:
        reason = f"The log stops here, but the game's row has reached version {game.version}."
        raise AuditFailure(state.version + 1, reason)
    columns = projection.game_columns(state) | {"log_hash": audited.last_hash}
    del columns["snapshot"]
    for name, due in columns.items():
        if (found := getattr(game, name)) != due:
            raise _Mismatch(
                f"The game's row gives {name} as {_quoted(found)}, "
                f"but the log up to seq {state.version} makes it {_quoted(due)}."
            )
    if game.sweep_at is None and not state.over:
        raise _Mismatch("The game's row has no sweep_at, so its clock would never run out.")


def _check_cache(game: Game, state: State) -> None:
    """The snapshot and scoresheet may be dropped or in an old format, but never wrong.

    One that fails its checksum does no harm, but is still reported: somebody or something wrote it.
    """
    try:
        projection.cached_state(game)
        scoresheet = tuple(orjson.loads(game.scoresheet or "[]"))
        snapshot = orjson.loads(game.snapshot or "{}")
        cached = from_snapshot(snapshot, scoresheet) if game.scoresheet else None
        if cached and cached.version < state.version:
            cached = replay(log.events(game.pk, after=cached.version), cached)
        same = cached is None or to_snapshot(cached) == to_snapshot(state)
    except UNREADABLE:
        raise _Mismatch("The stored snapshot or scoresheet cannot be read.") from None
    if game.scoresheet and (cached.scoresheet if cached else scoresheet) != state.scoresheet:
        raise _Mismatch(f"The stored scoresheet differs from the log up to seq {state.version}.")
    if not same:
        raise _Mismatch(f"The stored snapshot differs from the log up to seq {state.version}.")


def _quoted(value: object) -> str:
    return repr(value) if isinstance(value, str) else str(value)

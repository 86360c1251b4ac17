"""Audit stored games: each log by the pure checker, then everything that was made from it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection

from common.problems import not_found
from games import models
from games.audit.checker import AuditFailure, audit_log
from games.engine.events import Json, stored_form, to_millis
from games.hooks import Projection
from games.models import FIGURES, Game
from games.repair.mismatch import projection_fault
from games.store import projection, results, triggers
from games.store.log import packed, turn_of
from games.store.packs import DamagedPack
from games.store.table import UNREADABLE

Paced = Callable[[Iterable[Json]], Iterable[Json]]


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


def audit_game(game_id: UUID, *, standings: bool = True, paced: Paced = iter) -> Verdict:
    """Check a game's log, its row and its players' standings. It takes no lock.

    A caller that audits many games may leave out the standings and check each player's once.
    The events pass through `paced`, which may rest between them.
    """
    return _audit(game_id, audit_standings if standings else lambda player_id: "", paced)


def audit_games(game_ids: Iterable[UUID]) -> list[Verdict]:
    once_a_player = cache(audit_standings)
    return [_audit(game_id, once_a_player) for game_id in game_ids]


def _audit(game_id: UUID, check_standings: Callable[[UUID], str], paced: Paced = iter) -> Verdict:
    with _one_moment():
        try:
            game = Game.objects.filter(pk=game_id).first()
        except UNREADABLE:
            return Verdict(game_id, "The game's row cannot be read.")
        if game is None:
            raise not_found("game")
        try:
            audited = audit_log(str(game_id), paced(stored_log(game_id)), must_be_over=False)
        except AuditFailure as failure:
            return Verdict(game_id, str(failure))
        if fault := projection_fault(game, audited.state, audited.last_hash):
            return Verdict(game_id, fault)
        fault = " ".join(filter(None, map(check_standings, projection.figures(audited.state))))
    return Verdict(game_id, fault, audited.state.version, audited.last_hash)


def audit_standings(player_id: UUID) -> str:
    """What is wrong with a player's standings, or nothing."""
    with _one_moment():
        earned, stored = results.standings_earned(player_id), results.standings_stored(player_id)
    whose = f"The standings of player {player_id}"
    for club_id in earned.keys() | stored.keys():
        for name in FIGURES:
            found, due = (each.get(club_id, Counter())[name] for each in (stored, earned))
            if found != due:
                where = f"in club {club_id}" if club_id else "outside clubs"
                return f"{whose} {where} give {name} as {found}, but their games make it {due}."
    return ""


def audit_features(game_ids: Collection[UUID]) -> list[str]:
    """What is wrong with what features made of these games; with none, of them all."""
    with _one_moment():
        return [fault for each in Projection.all() for fault in each.audit(game_ids)]


def audit_triggers() -> str:
    """What is wrong with the append-only triggers, or nothing."""
    if missing := triggers.missing():
        return (
            f"The log is not append-only: {', '.join(missing)} should be in place. "
            "`spades-api migrate` puts triggers back."
        )
    return ""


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


def stored_log(game_id: UUID) -> Iterator[Json]:
    """The log in the record's form."""
    rows = models.Event.objects.filter(game=game_id).order_by("seq")
    columns = rows.values_list("seq", "type", "at", "data", "hash", "turn")
    place = 1
    try:
        # Not `iterator()`: a failed audit stops reading, and psycopg can deadlock when the garbage
        # collector closes the cursor that was left open.
        for seq, kind, at, data, digest, turn in columns:
            yield stored_form(seq, kind, to_millis(at), data) | {"hash": digest}
            # After the checker has had it, so that a changed event is blamed as such.
            if turn != turn_of(data):
                raise AuditFailure(seq, "Its turn column is not the turn in its data.")
            place += 1
        for event in packed(game_id) if place == 1 else ():
            yield event
            place += 1
    except DamagedPack as damage:
        raise AuditFailure(place, str(damage)) from None
    except UNREADABLE:
        raise AuditFailure(place, "The stored event cannot be read.") from None

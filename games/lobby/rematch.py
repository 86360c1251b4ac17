"""Playing again: one new table for everyone, whoever asks and however many ask at once."""

from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from django.db.models import F

from clubs.accounts.accounts import holding, lock_player
from clubs.models import Block, Player, not_suspended
from common.problems import Problem
from games.engine.events import to_datetime
from games.engine.seats import Seat
from games.engine.state import State
from games.lobby import invites, seating
from games.lobby.models import Rematch
from games.models import Game
from games.play import tables
from games.play.access import is_party, readable
from games.play.changes import locked
from games.store.table import Table


def rematch(*, game_id: UUID, player: Player) -> Table:
    old = readable(game_id, player)
    if not old.state.has_sat(str(player.pk)):
        raise Problem("forbidden", "Only a player of this game can ask for a rematch.", "watching")
    if old.state.terms.shared_deal:
        raise Problem("forbidden", "A tournament's board is played only once.", "shared_deal")
    if not old.state.over:
        raise Problem("game_not_over", "A rematch has to wait until this game is over.")
    # Everyone who could ask is locked, so their requests come one at a time.
    with holding([sitter.player for sitter in old.state.sitters]):
        lock_player(player)
        company = _company(old.state)
        if player.pk not in company:
            detail = "A rematch is for those who finished the game, less anyone whom they block."
            raise Problem("forbidden", detail, "not_in_rematch")
        return _join_the_one_opened(old, player) or _open(old, player, company)


def _company(old: State) -> set[UUID]:
    """Those whom the rematch belongs to."""
    sat = {UUID(each.player) for each in old.sitters}
    if old.settings.mode != "table":
        return sat
    finished = {UUID(each.player) for each in old.present.values()} or sat
    blocked = Block.objects.filter(player__in=finished).values_list("blocked", flat=True)
    return finished - set(blocked.filter(blocked__in=finished))


def _join_the_one_opened(old: Table, player: Player) -> Table | None:
    opened = Rematch.objects.filter(of=old.game.pk, game__set_aside=False).first()
    if opened is None:
        return None
    with locked(opened.game_id) as table:
        if table.state.over:
            return None
        if not (table.state.settings.mode == "duo" and is_party(table, player.pk)):
            seating.seat_player(table, player)
    return table


def _open(old: Table, host: Player, company: set[UUID]) -> Table:
    was = old.state.settings
    hosted = replace(was, queued=False, arranged=False, ready_seconds=None, fixed_pairs=False)
    settings = replace(hosted, rated=False, pairs=(), forfeit_after=0, covered=())
    expected_rated = was.rated or "unrated_reason" in old.game.labels
    labels = {"unrated_reason": "rematch"} if expected_rated else {}
    seat, others = _seats(old.state, str(host.pk))
    table = tables.open_table(Game(club_id=old.game.club_id, labels=labels), host, settings, seat)
    if len(settings.terms.seats) == 1:
        return table
    if not Rematch.objects.filter(of=old.game).update(game=table.game, number=F("number") + 1):
        Rematch.objects.create(of=old.game, game=table.game)
    # Stamped with the table, so that its first version replays with the invites.
    now = to_datetime(table.state.at)
    for their_seat, player_id in others.items():
        if settings.mode == "duo" or (
            UUID(player_id) in company and _may_be_invited(table, UUID(player_id))
        ):
            invites.offer_seat(table, host, UUID(player_id), their_seat, now=now)
    return table


def _seats(old: State, host: str) -> tuple[Seat, dict[Seat, str]]:
    """The host's seat, and whom to invite to the others."""
    if old.settings.mode != "table":
        partners = [each.player for each in old.sitters if each.player != host]
        return old.terms.seats[0], {"north": partners[0]} if partners else {}
    others = {seat: each.player for seat, each in old.present.items() if each.player != host}
    return next(each.seat for each in old.sitters if each.player == host), others


def _may_be_invited(table: Table, player_id: UUID) -> bool:
    with suppress(Problem):
        seating.check_welcome(table, player_id)
        return Player.objects.filter(not_suspended(), pk=player_id, is_active=True).exists()
    return False

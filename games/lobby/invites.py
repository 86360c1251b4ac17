"""Filling North's seat at a Duo table. Each change locks the game, so a race has one outcome."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from clubs.models import Membership, Player
from clubs.services.accounts import lock_player
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid, not_found
from games import notify
from games.engine.codec import encode_rules
from games.engine.events import to_datetime
from games.lobby.models import Invite, InviteQuerySet, InviteStatus
from games.models import Game
from games.services import tables
from games.services.access import has_sat, readable, require_seat
from games.services.changes import locked
from games.store.loading import lock
from games.store.table import Table

_EXPIRED_AT_ONCE = 200


def open_invites(game_id: UUID) -> InviteQuerySet:
    return Invite.objects.filter(game=game_id).with_status(InviteStatus.PENDING)


def invites_of(player: Player) -> InviteQuerySet:
    """Those sent and those received."""
    return Invite.objects.filter(Q(host=player) | Q(player=player)).shown()


def find(*, invite_id: UUID, player: Player) -> Invite:
    invite = invites_of(player).filter(pk=invite_id).first()
    if invite is None:
        raise not_found("invite")
    return invite


def invite(*, game_id: UUID, host: Player, player_id: UUID) -> Invite:
    readable(game_id, host)
    with _holding(host.pk, player_id), locked(game_id) as table:
        if require_seat(table, host) != "south":
            raise Problem("forbidden", "Only the table's host invites.")
        if player_id == host.pk:
            raise invalid("player", "You cannot invite yourself.")
        if table.state.over:
            raise Problem("game_over", "This game is over.")
        if table.state.status != "waiting":
            raise Problem("wrong_phase", "Only a Duo table that is waiting has a seat to offer.")
        return _offer_seat(table, host, player_id, now=timezone.now())


def accept(*, invite_id: UUID, player: Player) -> Table:
    invite = find(invite_id=invite_id, player=player)
    if invite.player != player:
        raise Problem("forbidden", "Only the invited player accepts an invite.")
    with write_transaction():
        lock_player(player)
        with locked(invite.game_id) as table:
            if _close(invite, InviteStatus.ACCEPTED):
                _require_members(invite.club_id, invite.host_id, player.pk)
                tables.take_seat(table, "north", player)
    return table


def decline(*, invite_id: UUID, player: Player) -> Invite:
    invite = find(invite_id=invite_id, player=player)
    if invite.player != player:
        raise Problem("forbidden", "Only the invited player declines an invite.")
    return withdraw(invite, InviteStatus.DECLINED)


def cancel(*, invite_id: UUID, player: Player) -> Invite:
    invite = find(invite_id=invite_id, player=player)
    if invite.host != player:
        raise Problem("forbidden", "Only the host cancels an invite.")
    return withdraw(invite, InviteStatus.CANCELLED)


def withdraw(invite: Invite, status: InviteStatus) -> Invite:
    """Free the seat, with no check of who asks."""
    with write_transaction():
        lock([invite.game_id])
        _close(invite, status)
    return invite


def expire_lapsed() -> None:
    lapsed = Invite.objects.filter(status=InviteStatus.PENDING, expires_at__lte=timezone.now())
    for game_id in lapsed.values_list("game", flat=True)[:_EXPIRED_AT_ONCE]:
        with write_transaction():
            lock([game_id])
            if not open_invites(game_id).exists():
                close_open_invite(game_id, InviteStatus.EXPIRED)


def close_open_invite(game_id: UUID, status: InviteStatus) -> None:
    """Under the game's lock. An invite whose time ran out first is marked as expired."""
    for invite in Invite.objects.filter(game=game_id, status=InviteStatus.PENDING):
        lapsed = invite.status_now == InviteStatus.EXPIRED
        _mark(invite, InviteStatus.EXPIRED if lapsed else status)


def rematch(*, game_id: UUID, player: Player, idempotency_key: str = "") -> Table:
    """A new table with the same settings and the caller as host. In Duo it invites the partner."""
    old = readable(game_id, player)
    if not has_sat(old, player.pk):
        raise Problem("forbidden", "Only a player of this game can ask for a rematch.")
    if not old.state.over:
        raise Problem("game_not_over", "A rematch has to wait until this game is over.")
    partner_id = next((UUID(each) for each in old.names if each != str(player.pk)), None)
    with _holding(player.pk, partner_id):
        lock_player(player)
        if made := tables.already_created(player, idempotency_key, game_id.hex):
            return made
        game = Game(
            club_id=old.game.club_id, idempotency_key=idempotency_key, request_digest=game_id.hex
        )
        table = tables.open_table(game, player, old.state.settings)
        if partner_id:
            # Stamped with the table, so that its first version replays with the invite.
            _offer_seat(table, player, partner_id, now=to_datetime(table.state.at))
    return table


@contextmanager
def _holding(*player_ids: UUID | None) -> Iterator[None]:
    """Lock an invite's two players, so that neither account is deleted halfway through it."""
    with write_transaction():
        players = Player.objects.filter(pk__in=filter(None, player_ids)).order_by("pk")
        list(players.select_for_update(no_key=True).values_list("pk"))
        yield


def _offer_seat(table: Table, host: Player, player_id: UUID, *, now: datetime) -> Invite:
    game, state = table.game, table.state
    assert game.club_id is not None
    assert state.settings.turn_seconds is not None
    if open_invites(game.pk).exists():
        raise Problem("seat_held", "An invite is holding the seat. Cancel it first.")
    _require_members(game.club_id, host.pk, player_id)
    limits.OPEN_INVITES.check(host.sent_invites.with_status(InviteStatus.PENDING).count)
    limits.NEW_INVITES.spend(host.pk)
    close_open_invite(game.pk, InviteStatus.EXPIRED)
    notify.changed(game.pk, host.pk, player_id)
    return Invite.objects.create(
        game=game,
        club_id=game.club_id,
        host=host,
        player_id=player_id,
        rules=encode_rules(state.rules)[1],
        turn_seconds=state.settings.turn_seconds,
        created_at=now,
        expires_at=now + timedelta(seconds=settings.INVITE_SECONDS),
    )


def _close(invite: Invite, status: InviteStatus) -> bool:
    """Under the game's lock. False if the invite has this status already, as on a retry."""
    invite.refresh_from_db(fields=["status", "closed_at"])
    found = invite.status_now
    if found == status:
        return False
    if found == InviteStatus.EXPIRED:
        raise Problem("invite_expired", "This invite has expired. The host can invite again.")
    if found != InviteStatus.PENDING:
        raise Problem("invite_closed", f"This invite was already {found}.")
    _mark(invite, status)
    return True


def _mark(invite: Invite, status: InviteStatus) -> None:
    invite.status, invite.closed_at = status, timezone.now()
    invite.save(update_fields=["status", "closed_at"])
    notify.changed(invite.game_id, invite.host_id, invite.player_id)


def _require_members(club_id: UUID, host_id: UUID, player_id: UUID) -> None:
    # Locked, so a removal comes wholly before this transaction or wholly after it.
    rows = Membership.objects.current().filter(club=club_id, player__in=(host_id, player_id))
    members = {row.player_id for row in rows.order_by("pk").select_for_update(of=("self",))}
    if host_id not in members:
        raise Problem("not_a_member", "The host is no longer a member of this table's club.")
    if player_id not in members:
        raise Problem("not_a_member", "The invited player is not a member of this table's club.")

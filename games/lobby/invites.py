"""Offering a seat to one player. Each change locks the game, so a race has one outcome."""

from datetime import datetime, timedelta
from typing import cast
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from clubs.accounts.accounts import holding, lock_player
from clubs.models import Membership, Player
from common import limits
from common.api.json import show_time
from common.db import write_transaction
from common.problems import Problem, invalid, not_found
from games import notify
from games.engine.codec import encode_rules
from games.engine.events import to_datetime
from games.engine.seats import Seat
from games.engine.state import State
from games.hooks import Acquainter, tell
from games.lobby import seating
from games.lobby.holds import close_all, mark, open_invites
from games.lobby.models import Invite, InviteQuerySet, InviteStatus
from games.models import Sitter
from games.play.access import is_party, readable, require_host
from games.play.changes import locked
from games.scheduling import uptime
from games.store.loading import lock
from games.store.table import Table

_EXPIRED_AT_ONCE = 200


def invites_of(player: Player) -> InviteQuerySet:
    """Those sent and those received."""
    return Invite.objects.filter(Q(host=player) | Q(player=player)).shown()


def find(*, invite_id: UUID, player: Player) -> Invite:
    invite = invites_of(player).filter(pk=invite_id).first()
    if invite is None:
        raise not_found("invite")
    return invite


def invite(*, game_id: UUID, host: Player, player_id: UUID, seat: Seat | None = None) -> Invite:
    readable(game_id, host)
    with holding([host.pk, player_id]), locked(game_id) as table:
        require_host(table, host, "invites")
        if player_id == host.pk:
            raise invalid("player", "You cannot invite yourself.", "yourself")
        if table.state.over:
            raise Problem("game_over", "This game is over.")
        if table.state.status != "waiting":
            raise Problem("wrong_phase", "Only a table that is waiting has a seat to offer.")
        if table.state.settings.mode == "table":
            _require_acquaintance(host, player_id)
        return offer_seat(table, host, player_id, seat, now=timezone.now())


def accept(*, invite_id: UUID, player: Player) -> Table:
    invite = find(invite_id=invite_id, player=player)
    if invite.player != player:
        raise Problem("forbidden", "Only the invited player accepts an invite.", "not_invited")
    with holding([invite.host_id, player.pk]):
        lock_player(player)
        with locked(invite.game_id) as table:
            cancelled = Invite.objects.filter(pk=invite.pk, status=InviteStatus.CANCELLED)
            if cancelled.filter(host__erased_at=None).exists():
                seating.check_welcome(table, player.pk)  # if a ban or a block did it, say so
            if _is_open(invite, InviteStatus.ACCEPTED):
                seating.seat_player(table, player, cast(Seat, invite.seat))
                mark(invite, InviteStatus.ACCEPTED)  # even if its time has run out since the check
            elif not is_party(table, player.pk):
                raise Problem(
                    "invite_closed",
                    "You accepted this invite, and then left the table.",
                    "left_game",
                )
    return table


def decline(*, invite_id: UUID, player: Player) -> Invite:
    invite = find(invite_id=invite_id, player=player)
    if invite.player != player:
        raise Problem("forbidden", "Only the invited player declines an invite.", "not_invited")
    return withdraw(invite, InviteStatus.DECLINED)


def cancel(*, invite_id: UUID, player: Player) -> Invite:
    invite = find(invite_id=invite_id, player=player)
    if invite.host != player:
        raise Problem("forbidden", "Only the host cancels an invite.", "not_host")
    return withdraw(invite, InviteStatus.CANCELLED)


def withdraw(invite: Invite, status: InviteStatus) -> Invite:
    """Free the seat, with no check of who asks."""
    with write_transaction():
        lock([invite.game_id])
        if _is_open(invite, status):
            mark(invite, status)
    return invite


def expire_lapsed() -> None:
    lapsed = Invite.objects.filter(status=InviteStatus.PENDING, expires_at__lte=timezone.now())
    for game_id in set(lapsed.values_list("game", flat=True)[:_EXPIRED_AT_ONCE]):
        with write_transaction():
            lock([game_id])
            close_all(lapsed.filter(game=game_id), InviteStatus.EXPIRED)


def offer_seat(
    table: Table, host: Player, player_id: UUID, seat: Seat | None, *, now: datetime
) -> Invite:
    """With the table and both players locked."""
    game, state = table.game, table.state
    duo, held = state.settings.mode == "duo", open_invites(game.pk)
    if duo and seat not in (None, "north"):
        raise invalid("seat", "In Duo the partner sits North.", "duo_partner_sits_north")
    if (held if duo else held.filter(player=player_id)).exists():
        raise Problem("seat_held", "An invite is holding the seat. Cancel it first.")
    if state.seat_of(str(player_id)):
        raise Problem("seat_taken", "That player already has a seat here.")
    seating.check_welcome(table, player_id, by=host.pk)
    seat = "north" if duo else seating.choose_seat(table, player_id, seat)
    sent = Invite.objects.filter(host=host).with_status(InviteStatus.PENDING)
    limits.OPEN_INVITES.check(sent.count)
    limits.NEW_INVITES.spend(host.pk)
    close_all(Invite.objects.filter(game=game, expires_at__lte=now), InviteStatus.EXPIRED)
    notify.changed(game.pk, host.pk, player_id)
    invite = Invite.objects.create(
        game=game,
        club_id=game.club_id,
        host=host,
        player_id=player_id,
        seat=seat,
        rules=encode_rules(state.rules)[1],
        turn_seconds=state.settings.turn_seconds or 0,
        created_at=now,
        expires_at=_expiry(state, now),
    )
    ids = {"invite": invite.pk, "game": game.pk, "host": host.pk, "player": player_id}
    told = {name: str(each) for name, each in ids.items()}
    tell("invite.created", told | {"expires_at": show_time(invite.expires_at)})
    return invite


def _expiry(state: State, now: datetime) -> datetime:
    if not (chosen := state.settings.invite_seconds):
        return now + timedelta(seconds=settings.INVITE_SECONDS)
    # One that is sent days after the table was opened ends with the table.
    [closing] = uptime.ends_of_waits([state])
    return min(now + timedelta(seconds=chosen), to_datetime(closing))


def _is_open(invite: Invite, status: InviteStatus) -> bool:
    """Under the game's lock. False if the invite has this status already, as on a retry."""
    invite.refresh_from_db(fields=["status", "closed_at"])
    found = invite.status_now
    if found == status:
        return False
    if found == InviteStatus.EXPIRED:
        raise Problem("invite_expired", "This invite has expired. The host can invite again.")
    if found != InviteStatus.PENDING:
        raise Problem("invite_closed", f"This invite was already {found}.")
    return True


def _require_acquaintance(host: Player, player_id: UUID) -> None:
    clubs = Membership.objects.current().filter(player=host).values("club")
    clubmate = Membership.objects.filter(player=player_id, club__in=clubs)
    games = Sitter.objects.filter(player=host, reserved=False).values("game")
    tablemate = Sitter.objects.filter(player=player_id, reserved=False, game__in=games)
    known = clubmate.exists() or tablemate.exists()
    known = known or any(each.acquaints(host.pk, player_id) for each in Acquainter.all())
    if not (known and Player.objects.filter(pk=player_id, erased_at=None).exists()):
        raise Problem(
            "not_a_member",
            "That player is no friend, clubmate or past tablemate of yours.",
            "stranger",
        )

"""Joining the queue and leaving it."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from clubs.accounts.accounts import lock_player
from clubs.models import Block, Player, Token, not_suspended
from clubs.moderation import blocks
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid, not_found
from games import notify
from games.features.queue import fair_play
from games.features.queue.models import Ticket, TicketQuerySet, TicketStatus
from games.hooks import Rater
from games.lobby import arranging
from games.play.tables import check_room_for_a_game, unfinished_games

LIFE = timedelta(seconds=60)
#: Longer than `fair_play` looks back.
KEPT = timedelta(days=7)
NEW_TICKETS = limits.rate("tickets for the queue", 120, 600)


def join(
    *, token: Token, preset: str, rated: bool = False, partner_id: UUID | None = None
) -> Ticket:
    """A new ticket, the same one renewed, or the one that gave the player the seat they hold."""
    with write_transaction():
        player = lock_player(token.player)
        device = player.tokens.filter(pk=token.pk).values_list("public_id", flat=True).first()
        if device is None:
            raise Problem("not_authenticated", "This device has just been signed out.", "bad_token")
        _check_request(player, preset, rated, partner_id)
        theirs, now = Ticket.objects.filter(player=player), timezone.now()
        if matched := theirs.filter(
            game__in=unfinished_games(player), game__set_aside=False
        ).last():
            return matched
        fair_play.check_forfeits(player.pk)
        check_room_for_a_game(player)
        if partner_id:
            _check_partner(player, partner_id)
        asked = {"preset": preset, "rated": rated, "partner_id": partner_id}
        if same := theirs.waiting().filter(**asked).first():
            same.expires_at, same.device = now + LIFE, device
            same.save(update_fields=["expires_at", "device"])
            return same
        NEW_TICKETS.spend(player.pk)
        kept = theirs.filter(kept_until__gt=now, **asked).first()
        close_all(theirs)
        if kept:
            reopen(theirs.filter(pk=kept.pk), device=device)
            return theirs.get(pk=kept.pk)
        theirs.filter(closed_at__lt=now - KEPT).delete()
        notify.changed(player.pk)
        rating = Rater.all()[0].rating_of(player.pk) if rated else 0
        return Ticket.objects.create(
            player=player,
            device=device,
            rating=rating,
            created_at=now,
            expires_at=now + LIFE,
            **asked,
        )


def latest(*, player: Player) -> Ticket:
    ticket = Ticket.objects.filter(player=player).last()
    if ticket is None:
        raise Problem(
            "not_found", "You have no ticket. `POST /queue` gives one.", "no_such", what="ticket"
        )
    return ticket


def cancel(*, player_id: UUID, keep_place: bool = False) -> None:
    """A ticket that was matched first stays matched."""
    with write_transaction():
        Player.objects.select_for_update(no_key=True).get(pk=player_id)
        theirs = Ticket.objects.filter(player=player_id)
        waiting = list(theirs.waiting().values_list("pk", flat=True))
        close_all(theirs)
        if keep_place:
            keep_places(theirs.filter(pk__in=waiting))


def close_all(tickets: TicketQuerySet) -> None:
    """Cancel those that wait, and keep no place. One whose time ran out is marked as expired."""
    tickets.exclude(kept_until=None).update(kept_until=None)
    still_open, now = tickets.filter(status=TicketStatus.WAITING), timezone.now()
    if players := list(still_open.values_list("player", flat=True)):
        still_open.filter(expires_at__lte=now).update(status=TicketStatus.EXPIRED, closed_at=now)
        still_open.update(status=TicketStatus.CANCELLED, closed_at=now)
        notify.changed(*players)


def keep_places(tickets: TicketQuerySet) -> None:
    """For players who may or may not still be there: those who ask again go on where they were."""
    tickets.update(kept_until=timezone.now() + LIFE)


def reopen(tickets: TicketQuerySet, **changes: Any) -> None:
    """They wait again, in their old place."""
    notify.changed(*tickets.values_list("player", flat=True))
    tickets.update(
        status=TicketStatus.WAITING,
        expires_at=timezone.now() + LIFE,
        closed_at=None,
        kept_until=None,
        game=None,
        team="",
        game_is_rated=False,
        **changes,
    )


def hopeless(tickets: TicketQuerySet) -> TicketQuerySet:
    """Those whose player plainly cannot come, or whose partner can never join them."""
    devices = Token.objects.unexpired().filter(player=OuterRef("player"))
    apart = Block.objects.filter(
        Q(player=OuterRef("player"), blocked=OuterRef("partner"))
        | Q(player=OuterRef("partner"), blocked=OuterRef("player"))
    )
    return tickets.filter(
        Q(player__is_active=False)
        | Q(partner__is_active=False)
        | ~not_suspended("player__")
        | Exists(apart)
        | ~Exists(devices)
        | (Q(device__isnull=False) & ~Exists(devices.filter(public_id=OuterRef("device"))))
    )


def close_hopeless(player_id: UUID) -> None:
    """The player's own ticket, and those that name them as a partner."""
    open_ones = Ticket.objects.filter(status=TicketStatus.WAITING)
    close_all(hopeless(open_ones.filter(Q(player=player_id) | Q(partner=player_id))))


def lock_free_players(player_ids: Iterable[UUID]) -> list[Player]:
    """Those whom nobody else has locked, so that the sweeper waits for no request or rival."""
    players = Player.objects.filter(pk__in=player_ids).only("display_name", "metadata")
    return list(players.order_by("pk").select_for_update(no_key=True, skip_locked=True))


def _check_request(player: Player, preset: str, rated: bool, partner_id: UUID | None) -> None:
    if partner_id == player.pk:
        raise invalid("with", "You cannot be your own partner.", "yourself")
    if rated:
        arranging.check_rated(preset)
    if rated and player.guest:
        raise Problem("registration_required", "Register to play rated games.")


def _check_partner(player: Player, partner_id: UUID) -> None:
    if not Player.objects.filter(not_suspended(), pk=partner_id, is_active=True).exists():
        raise not_found("player")
    blocks.refuse_if_between(player.pk, [partner_id], asker=player.pk)

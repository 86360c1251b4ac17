"""Removing what nobody needs any more. No log is touched, nor anyone whom a log names."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import PROTECT, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from clubs.models import GUESTS, Block, FailedMail, IdempotencyKey, MailCode, Player, Token
from clubs.moderation import sanctions
from common.db import write_transaction
from common.db.retention import give_way, remove
from games.hooks import PersonalData, tell
from games.models import Event, Pack

GUEST_LIFE = timedelta(days=30)
#: Few, because the database reads every game's `creator` for each one, and moves wait on SQLite.
GUESTS_AT_ONCE = 20
#: These are deleted with their guest. Any other row that protects a guest keeps them.
_BELONGINGS = (Token, Block)


def prune(*, dry_run: bool) -> dict[str, int]:
    """How many of each kind were removed, or would be."""
    now = timezone.now()
    counts = {name: remove(rows, dry_run=dry_run) for name, rows in _spent(now).items()}
    return {"guests": _prune_guests(now, dry_run=dry_run), **counts}


def _spent(now: datetime) -> dict[str, QuerySet[Any]]:
    return {
        "idempotency keys": IdempotencyKey.objects.filter(expires_at__lte=now),
        "expired tokens": Token.objects.filter(expires_at__lte=now),
        "traces of past suspensions": sanctions.lapsed_traces(),
        "failed mails": FailedMail.objects.filter(at__lt=now - timedelta(days=7)),
        "codes": MailCode.objects.filter(expires_at__lte=now),
        **{name: rows for hook in PersonalData.all() for name, rows in hook.spent(now).items()},
    }


def _prune_guests(now: datetime, *, dry_run: bool) -> int:
    guests = Player.objects.filter(GUESTS).alias(last_visit=Coalesce("seen_at", "created_at"))
    old = guests.filter(last_visit__lt=now - GUEST_LIFE)
    idle = _unprotected(old, now)
    if idle:
        idle.difference_update(_named_in_logs())
    if dry_run:
        return len(idle)
    removed, rest = 0, iter(idle)
    while batch := list(islice(rest, GUESTS_AT_ONCE)):
        with write_transaction():
            # Locked and then asked again, since a guest may have just come back.
            free = old.filter(pk__in=batch).select_for_update(skip_locked=True)
            going = _unprotected(old.filter(pk__in=[*free.values_list("pk", flat=True)]), now)
            Token.objects.filter(player__in=going).delete()
            Block.objects.filter(Q(player__in=going) | Q(blocked__in=going)).delete()
            Player.objects.filter(pk__in=going).delete()
            for guest in going:
                tell(
                    "player.deleted", {"player": str(guest), "external_id": None, "identities": []}
                )
        removed += len(going)
        if len(batch) == GUESTS_AT_ONCE:
            give_way()
    return removed


def _unprotected(players: QuerySet[Player], now: datetime) -> set[UUID]:
    """One query for each relation. Some have no index, so one for each player would be slow."""
    ids = set(players.values_list("pk", flat=True))
    # Left out, so that a dry run, which leaves them in place, counts the same guests.
    spent = {rows.model: rows for rows in _spent(now).values()}
    relations: Any = Player._meta.get_fields(include_hidden=True)
    for relation in relations:
        model = relation.related_model
        if getattr(relation, "on_delete", None) is PROTECT and model not in _BELONGINGS:
            name = relation.field.name
            rows = model._base_manager.filter(**{f"{name}__in": players}).order_by()
            if model in spent:
                rows = rows.exclude(Exists(spent[model].filter(pk=OuterRef("pk"))))
            ids.difference_update(rows.values_list(name, flat=True).distinct())
    return ids


def _named_in_logs() -> Iterator[UUID]:
    """One who gave a seat up before the deal has no row but the event, and replays name them."""
    seatings = Event.objects.filter(type__in=("seat_taken", "seat_reserved"))
    for player_id in seatings.values_list("data__player", flat=True).iterator():
        # A damaged log is for the audit to find.
        with suppress(TypeError, ValueError, AttributeError):
            yield UUID(player_id)
    for players in Pack.objects.values_list("players", flat=True).iterator():
        yield from map(UUID, players)

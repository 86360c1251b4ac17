"""Removing what nobody needs any more. No log is touched, nor anyone whom a log names."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import PROTECT, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clubs.models import GUESTS, Block, Player, Token
from common.db import write_transaction
from common.retention import BATCH
from games.models import Event
from games.services.features import FEATURES

GUEST_LIFE = timedelta(days=30)
#: These are deleted with their guest. Any other row that protects a guest keeps them.
_BELONGINGS = (Token, Block)


def prune(*, dry_run: bool) -> dict[str, int]:
    """How many of each kind were removed, or would be."""
    now = timezone.now()
    counts: dict[str, int] = {}
    for feature in FEATURES:
        counts |= feature.prune(now, dry_run=dry_run)
    return {"guests": _prune_guests(now, dry_run=dry_run), **counts}


def _prune_guests(now: datetime, *, dry_run: bool) -> int:
    idle = _idle_guests(now)
    ids = set(idle.values_list("pk", flat=True))
    if ids:
        ids.difference_update(_named_in_logs())
    if dry_run:
        return len(ids)
    removed, rest = 0, iter(ids)
    while batch := list(islice(rest, BATCH)):
        with write_transaction():
            # Locked and then asked again, since a guest may have just sat down or registered.
            free = Player.objects.filter(pk__in=batch).select_for_update(skip_locked=True)
            locked = list(free.values_list("pk", flat=True))
            going = list(idle.filter(pk__in=locked).values_list("pk", flat=True))
            Token.objects.filter(player__in=going).delete()
            Block.objects.filter(Q(player__in=going) | Q(blocked__in=going)).delete()
            Player.objects.filter(pk__in=going).delete()
        removed += len(going)
    return removed


def _idle_guests(now: datetime) -> QuerySet[Player]:
    guests = Player.objects.filter(GUESTS, created_at__lt=now - GUEST_LIFE)
    # Left out, so that a dry run, which leaves them in place, counts the same guests.
    spent = {rows.model: rows for each in FEATURES for rows in each.spent(now).values()}
    relations: Any = Player._meta.get_fields(include_hidden=True)
    for relation in relations:
        model = relation.related_model
        if getattr(relation, "on_delete", None) is PROTECT and model not in _BELONGINGS:
            rows = model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            if model in spent:
                rows = rows.exclude(pk__in=spent[model].values("pk"))
            guests = guests.exclude(Exists(rows))
    return guests


def _named_in_logs() -> Iterator[UUID]:
    """One who gave a seat up before the deal has no row but the event, and replays name them."""
    seatings = Event.objects.filter(type__in=("seat_taken", "seat_reserved"))
    for player_id in seatings.values_list("data__player", flat=True).iterator():
        with suppress(
            TypeError, ValueError, AttributeError
        ):  # a damaged log is the audit's to find
            yield UUID(player_id)

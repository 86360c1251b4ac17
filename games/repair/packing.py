"""Putting a pack in the place of a game's events, with nothing lost."""

from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from common.db import write_transaction
from games.engine.facts import SeatReserved, SeatTaken
from games.models import Event, Game, Pack
from games.repair.audit import audit_game
from games.store import log, packs
from games.store.loading import lock


class NotPacked(Exception):
    """The game was left as it was found. The text says why, and quotes no card or seed."""


def due(age: timedelta) -> QuerySet[Game]:
    return Game.objects.filter(ended_at__lte=timezone.now() - age, pack=None)


def make_pack(game_id: UUID) -> Pack:
    """It writes nothing and takes no lock. The audit also proves that the game is over."""
    if fault := audit_game(game_id, standings=False).fault:
        raise NotPacked(fault)
    events = log.stored_events(game_id)
    seatings = (each for each in events if each["type"] in (SeatTaken.type, SeatReserved.type))
    players = sorted({each["data"]["player"] for each in seatings})
    return Pack(game_id=game_id, format=packs.FORMAT, data=packs.compress(events), players=players)


def store(pack: Pack) -> bool:
    """False if somebody else has just packed the game."""
    with write_transaction():
        lock([pack.game_id])
        if Pack.objects.filter(game=pack.game_id).exists():
            return False
        pack.save(force_insert=True)
        rows = Event.objects.filter(game=pack.game_id)
        try:
            # From the database, so that what is checked is what was stored.
            hashes = [event["hash"] for event in log.packed(pack.game_id)]
        except packs.DamagedPack:
            hashes = []
        if hashes != list(rows.order_by("seq").values_list("hash", flat=True)):
            raise NotPacked("Its pack does not give the same log back.")
        rows.delete()
    return True

"""Logs put straight into the database, as a restore from a backup would leave them."""

from contextlib import contextmanager

from django.db import connection

from clubs.models import Player
from games import models
from games.repair.rebuild import rebuild_game
from games.store import triggers
from games.store.log import turn_of
from tests.support.play import game_id


def store(record, club_id=None):
    """Store a record's events under its own id, and give the game's path."""
    events = record["events"]
    seated = {e["data"]["seat"]: e["data"]["player"] for e in events if e["type"] == "seat_taken"}
    for seat, player in seated.items():
        Player.objects.get_or_create(pk=player, defaults={"display_name": record["players"][seat]})
    game = models.Game.objects.create(
        pk=record["game"], creator_id=seated["south"], club_id=club_id
    )
    models.Event.objects.bulk_create(
        models.Event(game=game, turn=turn_of(event["data"]), **event) for event in events
    )
    path = f"/games/{record['game']}"
    rebuild_game(game_id(path))
    return path


def row_of(game):
    """The game's row, as a queryset to read or to damage."""
    return models.Game.objects.filter(pk=game_id(game))


def stored(game):
    """The game's events, as a queryset."""
    return models.Event.objects.filter(game=game_id(game)).order_by("seq")


def moves_of(game, **where):
    """The data of the game's bids and plays, or of those with these values."""
    moves = stored(game).exclude(turn=None).values_list("data", flat=True)
    return [move for move in moves if where.items() <= move.items()]


@contextmanager
def triggers_lifted():
    with connection.cursor() as cursor:
        for name, trigger in triggers.TRIGGERS[connection.vendor].items():
            table = f" ON {trigger.table}" if connection.vendor == "postgresql" else ""
            cursor.execute(f"DROP TRIGGER IF EXISTS {name}{table}")
    try:
        yield
    finally:
        triggers.install()

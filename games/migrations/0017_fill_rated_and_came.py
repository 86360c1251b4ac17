"""Fill the new columns of the games that the queue made. No other game was rated or lacked a host.

It reads the events itself, since the engine will change and a migration must not.
"""

from collections import Counter
from contextlib import suppress
from typing import Any

from django.db import migrations

MISSED_TO_FORFEIT = 14
DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


class Reading:
    """Each spell in a seat is known by the `seq` that began it."""

    def __init__(self) -> None:
        self.spell: dict[str, int] = {}
        self.moved: set[int] = set()
        self.missed: Counter[int] = Counter()
        self.left: set[int] = set()
        self.away: list[int] = []
        self.logged: set[int] = set()
        self.reason = ""

    def read(self, seq: int, kind: str, data: dict[str, Any]) -> None:
        if kind == "seat_taken":
            self.spell[data["seat"]] = seq
        spell = self.spell.get(data.get("seat", ""), 0)
        if data.get("by") == "player":
            self.moved.add(spell)
        elif data.get("by") in ("timeout", "away"):
            self.missed[spell] += 1
        elif kind in ("seat_away", "seat_back", "seat_left"):
            self.away = [each for each in self.away if each != spell]
            self.away += [spell] * (kind == "seat_away")
            self.left.update([spell] * (kind == "seat_left"))
        elif kind == "seat_forfeited":
            self.logged.add(spell)
        elif kind in ("game_finished", "game_abandoned"):
            self.reason = data["reason"]

    def unlogged_forfeits(self) -> set[int]:
        least = 1 if self.reason == "no_show" else MISSED_TO_FORFEIT
        absent = {spell for spell, count in self.missed.items() if count >= least}
        return self.left | absent | set(self.away[:1] if self.reason == "idle" else ())


def fill(apps: Any, schema_editor: Any) -> None:
    games, events, sitters = (
        apps.get_model("games", n).objects for n in ("Game", "Event", "Sitter")
    )
    firsts = events.filter(game__mode="table", seq=1, data__queued=True)
    games.filter(pk__in=firsts.filter(data__rated=True).values("game")).update(rated=True)
    over = firsts.exclude(game__ended_at=None)
    for game_id in list(over.values_list("game", flat=True)):
        with suppress(*DAMAGE):  # which the audit reports
            log = list(
                events.filter(game=game_id).order_by("seq").values_list("seq", "type", "data")
            )
            reading, created = Reading(), log[0][2]
            for event in log:
                reading.read(*event)
            theirs = sitters.filter(game=game_id)
            theirs.filter(from_seq__in=reading.missed.keys() - reading.moved).update(came=False)
            if created.get("rated"):
                logs_them = created.get("forfeit_after")
                forfeits = reading.logged if logs_them else reading.unlogged_forfeits()
                theirs.filter(from_seq__in=forfeits).update(forfeited=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0016_voidings")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]

"""Mark the figures of the games that had four people from the first deal on."""

import json
import lzma
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import Count

#: A hand takes more events than this, so whoever sat down earlier did not drop in after one.
WITHIN_A_HAND = 60
DAMAGE = (lzma.LZMAError, ValueError, LookupError, TypeError, StopIteration)


def first_deal(apps: Any, game_id: Any) -> int:
    deals = apps.get_model("games", "Event").objects.filter(game=game_id, type="hand_dealt")
    for seq in deals.order_by("seq").values_list("seq", flat=True)[:1]:
        return int(seq)
    with suppress(*DAMAGE):  # which the audit reports
        for pack in apps.get_model("games", "Pack").objects.filter(game=game_id):
            events = map(json.loads, lzma.decompress(pack.data).split(b"\n"))
            return int(next(each["seq"] for each in events if each["type"] == "hand_dealt"))
    return 0


def fill(apps: Any, schema_editor: Any) -> None:
    sitters = apps.get_model("games", "Sitter").objects.filter(reserved=False)
    figures = apps.get_model("games", "GameFigures").objects
    crowded = sitters.values("game").annotate(spells=Count("pk")).filter(spells__gte=4).order_by()
    game_ids = iter(list(crowded.values_list("game", flat=True)))
    while batch := list(islice(game_ids, 500)):
        by_game, throughout = defaultdict(list), []
        for sitter in sitters.filter(game__in=batch).order_by("from_seq"):
            by_game[sitter.game_id].append(sitter)
        for game_id, spells in by_game.items():
            full_at = spells[3].from_seq
            if full_at > WITHIN_A_HAND and full_at > first_deal(apps, game_id):
                continue
            leavers = [each for each in spells if each.until_seq]
            if not leavers:
                throughout.append(game_id)
                continue
            # It was still such a game for the first to leave, unless they came back.
            first = min(leavers, key=lambda each: each.until_seq)
            if first.latest:
                figures.filter(game=game_id, player=first.player_id).update(people_only=True)
        figures.filter(game__in=throughout).update(people_only=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0022_presence_and_seasons")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]

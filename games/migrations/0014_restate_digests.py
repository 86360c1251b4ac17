"""Restate the digest of each key that opened a game, from that game's first event."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

import orjson
from django.db import migrations
from django.db.models.functions import Length

SETTINGS = {
    "mode": "solo",
    "bot_level": "expert",
    "pace": "normal",
    "turn_seconds": None,
    "hints": True,
}
RULES = {
    **{"blind_nil": True, "target_score": 500, "bidding": "free", "nil_points": 100},
    **{"bag_limit": 10, "bag_penalty": 100, "losing_score": None, "max_hands": None},
}  # every other option is off or 0
BATCH = 500


def digest_of(created: dict[str, Any], club_id: Any) -> str:
    asked = {name: created[name] for name in SETTINGS if created.get(name, True) != SETTINGS[name]}
    asked["rules"] = {
        name: value for name, value in created["rules"].items() if value != RULES.get(name, 0)
    }
    return sha256(orjson.dumps([asked, club_id], option=orjson.OPT_SORT_KEYS)).hexdigest()


def restate(apps: Any, schema_editor: Any) -> None:
    Event, Key = apps.get_model("games", "Event"), apps.get_model("clubs", "IdempotencyKey")
    # Only a game's key lasts for ever, and a rematch's digest is shorter.
    keys = Key.objects.alias(size=Length("request_digest")).filter(expires_at=None, size=64)
    last = 0
    while batch := list(keys.filter(pk__gt=last).order_by("pk")[:BATCH]):
        firsts = Event.objects.filter(game__in=[key.made for key in batch], seq=1)
        games = {game: rest for game, *rest in firsts.values_list("game", "data", "game__club")}
        for key in batch:
            with suppress(LookupError, TypeError, AttributeError):  # a damaged log is for the audit
                key.request_digest = digest_of(*games[key.made])
        Key.objects.bulk_update(batch, ["request_digest"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [("games", "0013_duplicate_mode"), ("clubs", "0005_idempotency_keys")]

    operations = [migrations.RunPython(restate)]

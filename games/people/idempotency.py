"""Idempotency keys in the life of an account. `clubs.api.creation` writes them."""

from datetime import datetime
from typing import Any

from clubs.models import IdempotencyKey, Player
from common.api.json import show_time
from common.db.retention import remove
from games.hooks import Feature


class IdempotencyKeys(Feature):
    def forget(self, player: Player) -> None:
        IdempotencyKey.objects.filter(player=player).delete()

    def export(self, player: Player) -> dict[str, Any]:
        keys = IdempotencyKey.objects.filter(player=player).order_by("pk")
        shown = [
            {"key": key, "made": str(made), "expires_at": expires_at and show_time(expires_at)}
            for key, made, expires_at in keys.values_list("key", "made", "expires_at")
        ]
        return {"idempotency_keys": shown}

    def prune(self, now: datetime, *, dry_run: bool) -> dict[str, int]:
        expired = IdempotencyKey.objects.filter(expires_at__lte=now)
        return {"idempotency keys": remove(expired, dry_run=dry_run)}

"""What the operator has attached to games. No player sees it."""

from collections.abc import Sequence

import orjson

from games.engine.events import Json
from games.features.service.models import GameMetadata

MOST_BYTES = 4096


def attach(rows: Sequence[Json], *, by: str) -> None:
    """Give each row its game's `metadata`. `by` is the field that names the game."""
    stored = GameMetadata.objects.filter(game__in=[row[by] for row in rows])
    texts = {str(game_id): text for game_id, text in stored.values_list("game", "text")}
    for row in rows:
        row["metadata"] = orjson.loads(texts.get(row[by], "{}"))

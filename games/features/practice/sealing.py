"""Keeping a retry of a tournament's board from staff and keys until the tournament closes."""

from collections.abc import Collection
from uuid import UUID

from games.engine.staging import Origin
from games.features.practice.models import SealedRetry
from games.hooks import tell
from games.models import Game
from games.play.access import is_sealed
from games.store import results

#: On a game that was sealed as it opened, so that no other costs a query.
LABEL = "opened_sealed"


def seal_if_its_origin_is(game: Game, origin: Origin) -> None:
    """In the transaction that opens the game."""
    source = Game.objects.only("labels").get(pk=origin.game)
    if not is_sealed(source):
        return
    results.lock()  # which unsealing holds, so the answer now stands until the commit
    if is_sealed(source):
        SealedRetry.objects.create(game_id=game.pk, origin=source)
        game.labels = game.labels | {LABEL: True}
        game.save(update_fields=["labels"])


def unseal_retries_of(game_ids: Collection[UUID]) -> None:
    origins, over = set(game_ids), []
    rows = SealedRetry.objects.values_list("game", "origin", "game__ended_at")
    for game_id, origin_id, ended_at in list(rows):
        if origin_id in origins:
            SealedRetry.objects.filter(game=game_id).delete()
            over += [game_id] * bool(ended_at)
    if over:
        tell("games.unsealed", {"games": over})

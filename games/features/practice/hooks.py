"""Where practice takes part in the service."""

from typing import Any
from uuid import UUID

from django.db.models import Q

from clubs.models import Player
from common.reasons import REASONS
from common.refusals import REFUSALS
from games import hooks
from games.api.derived import shape_of
from games.engine.events import Json, plain
from games.engine.settings import Settings
from games.engine.staging import Opening
from games.features.practice import retrying, sealing
from games.features.practice.models import SealedRetry
from games.features.practice.options import schema, staged
from games.models import Game
from games.store.table import Table

__all__ = ["retrying"]  # it declares a limit

REFUSALS["not_scored"] = ("That hand has not been scored.",)
REASONS["card_twice"] = ("A deal names this card twice.", "card")
REASONS["not_in_deck"] = ("The table's deck has no such card.", "card")
REASONS["hand_too_large"] = ("This card would be a fourteenth in its hand.", "card")
REASONS["not_your_move"] = ("You made no move at that turn.",)


@hooks.register
class Practice(hooks.Opener, hooks.InGame, hooks.InView, hooks.Dealer, hooks.Listener):
    mode = "practice"

    def option_schema(self) -> dict[str, Any]:
        return schema()

    def settings_for(self, *, settings: Settings, club_id: UUID | None, options: Json) -> Settings:
        return staged(settings, club_id, options)

    def view_schema(self) -> dict[str, Any]:
        words = "Where a practice game started. Null in other games."
        return {"practice": shape_of(Opening)(allow_null=True, help_text=words)}

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        opening = table.state.settings.opening
        return {"practice": opening and plain(opening)}

    def at_milestone(self, table: Table) -> None:
        opening = table.state.settings.opening
        if opening and opening.retry_of and not table.game.status:
            sealing.seal_if_its_origin_is(table.game, opening.retry_of)

    def opens_to(self, game: Game, player: Player) -> bool:
        return False

    def seals(self, game: Game) -> bool:
        return sealing.LABEL in game.labels and SealedRetry.objects.filter(game=game.pk).exists()

    def sealed(self) -> Q:
        return Q(pk__in=SealedRetry.objects.values("game"))

    def bot_secret(self, game_id: UUID) -> str | None:
        return None

    def hear(self, kind: str, data: Json) -> None:
        if kind == "games.unsealed":
            sealing.unseal_retries_of(data["games"])

"""Where the operator's backend takes part in the service."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from common import limits
from common.problems import CODES
from common.reasons import REASONS
from common.refusals import REFUSALS
from games import hooks
from games.engine.events import Json
from games.features.service import feed, metadata
from games.features.service.examples import examples
from games.features.service.models import KeyedRequest
from games.models import Voiding
from games.play.access import is_sealed
from games.play.endings import Ending
from games.store.table import Table

REQUESTS = limits.rate("requests with a key", 20_000, 10, unshared=1000)
STREAMS = limits.cap("open streams for one key", 1000, retry_after=5)

CODES["external_id_taken"] = (409, "Another player has that external id")
CODES["cursor_lost"] = (409, "The database has gone back past the cursor")
REFUSALS["needs_key"] = ("A player's token does not open `/service/`.",)
REFUSALS["needs_scope"] = ("The key lacks a scope.", "scope")
REFUSALS["no_external_id"] = ("Only a player with an `external_id` is given tokens.",)
REASONS["no_such_row"] = ("No player or club has that id, or it is closed.",)
REASONS["player_suspended"] = ("That player is suspended.",)
REASONS["seated_twice"] = ("That player has another of the seats.",)
REASONS["too_few_people"] = ("More of the seats need a person.", "min")
REASONS["not_registered"] = ("A rated game is for registered players.",)
REASONS["not_when_rated"] = ("A rated game has a clock, no hints and its preset's own rules.",)


@hooks.register
class Service(
    hooks.InGame,
    hooks.InResult,
    hooks.Listener,
    hooks.PersonalData,
    hooks.Projection,
    hooks.InSchema,
):
    tags = {"service": "For the operator's own backend, with a key in place of a token."}

    def examples(self) -> dict[str, Json]:
        return examples()

    def at_milestone(self, table: Table) -> None:
        if table.state.over and not is_sealed(table.game):
            feed.add([Ending(table.game.pk, void=False)])

    def at_voiding(self, table: Table, voiding: Voiding) -> None:
        feed.add([Ending(table.game.pk, void=True)])

    def hear(self, kind: str, data: Json) -> None:
        if kind == "games.unsealed":
            feed.add(Ending(game_id, void=False) for game_id in data["games"])

    def add_to_results(self, results: Sequence[Json]) -> None:
        metadata.attach(results, by="game")

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        return {"idempotency keys of keys": KeyedRequest.objects.filter(expires_at__lte=now)}

    def audit(self, game_ids: Collection[UUID]) -> Iterable[str]:
        return [f"Game {each.game_id}: The feed lacks it." for each in feed.missing([*game_ids])]

    def rebuild(self, game_ids: Collection[UUID]) -> None:
        feed.add_missing([*game_ids])

"""How a feature in its own folder takes part in playing a game, without the core importing it."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from clubs.models import Player
from common.db.retention import remove
from games.engine.events import Json
from games.models import Game
from games.store.table import Table


class Notice(NamedTuple):
    """A thing with a status, such as an invite. A player's stream sends it when that changes."""

    player_id: UUID
    name: str
    data: Json  # with its `id` and `status`
    #: None while it is open. A new stream starts with the open ones.
    closed_at: datetime | None


class Feature:
    """Override what the feature needs, and add an instance to FEATURES in its app's `ready`."""

    def view_schema(self) -> dict[str, Any]:
        """The serializer fields of `view_fields`."""
        return {}

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        """More fields for a view. Every move shows one, so a game in play should cost no query.

        If they can change without an event, give the number of changes so far as `revision`.
        """
        return {}

    def replay_fields(self, then: Table, viewer: UUID) -> Json:
        """`view_fields` as they were at an earlier version."""
        return self.view_fields(then, viewer)

    def at_milestone(self, table: Table) -> None:
        """In the transaction that appends `table.unsaved`, a change of sitters, a forfeit or
        a change of status.

        `table.game.status` is still the old one, and empty for a game that is being opened.
        """

    def hear(self, kind: str, data: Json) -> None:
        """In the transaction of something that the core or another feature has told of."""

    def opens_to(self, game: Game, player: Player) -> bool:
        """Whether the player may read a game that is over, with no seat in it and no club."""
        return False

    def seals(self, game: Game) -> bool:
        """Whether the game's cards and scores are kept from staff, even once it is over."""
        return False

    def bot_secret(self, game_id: UUID) -> str | None:
        """What the bots of a board draw their randomness from, if this feature dealt it."""
        return None

    def games_awaiting(self, player: Player) -> Iterable[UUID]:
        """Games that `forget` or `leave_club` may change, besides those where the player sits."""
        return ()

    def forget(self, player: Player) -> None:
        """In the transaction that deletes the account, with the player's games locked."""

    def leave_club(self, player: Player, club_id: UUID, *, banned: bool) -> None:
        """In the transaction in which a member leaves or is removed, with their games locked."""

    def keep_apart(self, player_id: UUID, other_id: UUID) -> None:
        """In the transaction in which the first blocks the other, with both locked."""

    def export(self, player: Player) -> dict[str, Any]:
        """More keys for `/me/export`: what the feature holds about the player, with no secret."""
        return {}

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        """The rows that `prune` deletes unless it is overridden. They keep no guest."""
        return {}

    def prune(self, now: datetime, *, dry_run: bool) -> dict[str, int]:
        """Delete what is no longer needed, and count it by plural name, such as `tickets`.

        A dry run only counts. `common.db.retention.remove` does either to a query. A guest
        whom one of the feature's rows points to with `PROTECT` is never pruned.
        """
        return {name: remove(rows, dry_run=dry_run) for name, rows in self.spent(now).items()}

    def sweep(self) -> None:
        """Do what has fallen due. It runs twice a second, and perhaps in several processes."""

    def notice_schema(self) -> dict[str, Any]:
        """The serializer of each notice's data, by the notice's name."""
        return {}

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[Notice]:
        """Those that are open or closed after `since`, oldest first."""
        return ()

    def rating_of(self, player_id: UUID) -> int | None:
        """How strong the player is, if this feature knows. The queue matches by it."""
        return None

    def covers(self, player_id: UUID, partner_id: UUID) -> bool:
        """Whether this stranger's forfeit of a new rated game would cost the player nothing."""
        return False

    def audit(self, game_ids: Collection[UUID]) -> Iterable[str]:
        """What is wrong with the feature's projections of these games; with none, of them all.

        It reads as of one moment, and must write nothing.
        """
        return ()

    def rebuild(self, game_ids: Collection[UUID]) -> None:
        """Put right what `audit` finds, beside live play. The games are already rebuilt."""


FEATURES: list[Feature] = []


def tell(kind: str, data: Json) -> None:
    """Tell every feature of something, such as `invite.created`, in the transaction that does it.

    Call it once for each thing. `data` may leave the server, so it holds ids and nothing secret.
    """
    for feature in FEATURES:
        feature.hear(kind, data)

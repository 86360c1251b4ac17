"""The roles in which the lobby and the features take part, without the core importing them.

An app's `hooks.py` is imported at start-up. Each `@register`ed class there takes the roles that it
inherits, and overrides what it needs of them.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Protocol, Self, TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet

from clubs.models import Club, Player
from games.engine.events import Json
from games.engine.settings import Settings
from games.models import Game, Voiding
from games.store.table import Table

REGISTERED: list[Any] = []
Kind = TypeVar("Kind", bound=type["Role"])


class Role(Protocol):
    @classmethod
    def all(cls) -> list[Self]:
        return [each for each in REGISTERED if cls in type(each).__mro__]


def register(kind: Kind) -> Kind:
    REGISTERED.append(kind())
    return kind


class InGame(Role, Protocol):
    def at_milestone(self, table: Table) -> None:
        """In the transaction that appends a change of sitters or status, an absence or a forfeit.

        `table.game.status` is still the old one, and empty for a game that is being opened.
        """
        return

    def after_milestone(self, table: Table) -> None:
        """In the same transaction, once every `at_milestone` has written its rows."""
        return

    def at_voiding(self, table: Table, voiding: Voiding) -> None:
        """In the transaction that makes a game void, which holds the results' lock."""
        return


class InResult(Role, Protocol):
    def add_to_results(self, results: Sequence[Json]) -> None:
        """Fill in its own fields of these results, with the same few queries for any number."""


class InView(Role, Protocol):
    def view_schema(self) -> dict[str, Any]:
        """The serializer fields of `view_fields`."""

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        """More fields for a view. Every move shows one, so a game in play should cost no query.

        If they can change without an event, give the number of changes so far as `revision`.
        """

    def replay_fields(self, then: Table, viewer: UUID) -> Json:
        """`view_fields` as they were at an earlier version."""
        return self.view_fields(then, viewer)


class InProfile(Role, Protocol):
    def profile_schema(self) -> dict[str, Any]:
        """The serializer fields of `profile_fields`."""

    def profile_fields(self, player: Player) -> Json: ...


class Opener(Role, Protocol):
    """Adds a mode to `POST /games`."""

    mode: str

    def option_schema(self) -> dict[str, Any]:
        """The serializer fields of the options that only this mode takes."""

    def settings_for(self, *, settings: Settings, club_id: UUID | None, options: Json) -> Settings:
        """Check a request, and complete its settings. The same request gives the same settings."""


class Dealer(Role, Protocol):
    """Gives one deal to several games, and so says who may see them."""

    def opens_to(self, game: Game, player: Player) -> bool:
        """Whether the player may read a game that is over, with no seat in it and no club."""

    def seals(self, game: Game) -> bool:
        """Whether the game's cards and scores are kept from staff, even once it is over."""

    def sealed(self) -> Q:
        """The games that it `seals`. When it ceases to, it tells `games.unsealed` of them."""

    def bot_secret(self, game_id: UUID) -> str | None:
        """What the game's bots draw their randomness from."""


class Rater(Role, Protocol):
    def rating_of(self, player_id: UUID) -> int: ...

    def changes_of(self, player_id: UUID, game_ids: Any) -> dict[UUID, int]:
        """What each of these games, a list or a query, did to the player's rating."""

    def covers(self, player_id: UUID, partner_id: UUID) -> bool:
        """Whether this stranger's forfeit of a new rated game would cost the player nothing."""


class Acquainter(Role, Protocol):
    def acquaints(self, host_id: UUID, player_id: UUID) -> bool:
        """Whether the host may invite this player, though they share no club or past game."""


class Partings(Role, Protocol):
    """Each runs in the transaction of the change, with the players that it names locked."""

    def games_awaiting(self, player: Player) -> Iterable[UUID]:
        """Games to lock before `withdraw` or `leave_club`, besides those where the player sits."""
        return ()

    def withdraw(self, player: Player) -> None:
        """The player is suspended or is being deleted, and gives up all that they wait for."""
        return

    def leave_club(self, player: Player, club_id: UUID) -> None:
        return

    def keep_apart(self, player_id: UUID, blocked_id: UUID) -> None:
        return


class PersonalData(Role, Protocol):
    def export(self, player: Player) -> Json:
        """More keys for `/me/export`: what is held about the player, with no secret."""
        return {}

    def forget(self, player: Player) -> None:
        """In the transaction that deletes the account, with the player's games locked."""
        return

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        """What `prune` deletes, by plural name. Any other row that protects a guest keeps them."""
        return {}


class Projection(Role, Protocol):
    """Rows that are made from games. No ids stand for every game."""

    def audit(self, game_ids: Collection[UUID]) -> Iterable[str]:
        """What is wrong with them. It reads as of one moment, and must write nothing."""

    def rebuild(self, game_ids: Collection[UUID]) -> None:
        """Put right what `audit` finds, beside live play. The games are already rebuilt."""


class Examiner(Role, Protocol):
    def examine(self, game_id: UUID) -> None:
        """In the background, once a game that is over has passed its audit. It may be repeated."""


class Notice(NamedTuple):
    """A thing with a status, such as an invite. A player's stream sends it when that changes."""

    player_id: UUID
    name: str
    id: str
    data: Json  # with its `status`
    #: None while it is open. A new stream starts with the open ones.
    closed_at: datetime | None
    #: It may go without closing, and the player is not told. Otherwise only a restore does that.
    may_vanish: bool = False


class Notifier(Role, Protocol):
    def notice_schema(self) -> dict[str, Any]:
        """The serializer of each notice's data, by the notice's name."""

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[Notice]:
        """Those that are open or closed after `since`, oldest first."""


class InSchema(Role, Protocol):
    #: The descriptions of its routes' tags.
    tags: dict[str, str] = {}
    #: Names for the sets of words that its fields share.
    enums: dict[str, Sequence[str]] = {}

    def examples(self) -> dict[str, Json]:
        """Of answers, by the name of their shape."""
        return {}


class InDemo(Role, Protocol):
    def fill(self, club: Club, members: Sequence[Player]) -> None: ...


class Listener(Role, Protocol):
    def hear(self, kind: str, data: Json) -> None: ...


#: The kinds of `tell` that may leave the server. An app adds its own.
PUBLISHED = ["game.voided", "report.created", "player.suspended", "player.deleted"]


def tell(kind: str, data: Json) -> None:
    """Tell the listeners of something, once, in the transaction that does it. `data` holds ids."""
    for listener in Listener.all():
        listener.hear(kind, data)

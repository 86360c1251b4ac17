"""Where tournaments take part in a game's life, and in a player's."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from clubs.models import Club, Player
from common.jobs.runner import JOBS, Job
from common.problems import CODES
from common.reasons import REASONS
from common.refusals import REFUSALS
from games import hooks
from games.engine.events import Json
from games.features.tournaments import (
    boards,
    closing,
    demo,
    organising,
    recount,
    results,
    secrecy,
    shapes,
)
from games.features.tournaments.examples import examples
from games.features.tournaments.models import LABEL, Outcome, Status, Tournament
from games.models import Game
from games.store.table import Table

#: How long a daily that nobody entered is kept.
EMPTY_DAILY_KEPT = timedelta(days=30)


JOBS.append(Job(closing.advance))
hooks.PUBLISHED.extend(["tournament.closed", "tournament.cancelled"])
CODES["tournament_not_open"] = (409, "The tournament is not open")
CODES["tournament_entered"] = (409, "Somebody has entered the tournament")
CODES["no_boards_left"] = (409, "No boards are left")
REFUSALS["daily"] = ("Nobody can change or cancel the daily.",)
REFUSALS["results_hidden"] = ("Until the close, a deal's results are for those who finished it.",)
REASONS["closes_before_opening"] = ("A tournament must close after it opens.",)
REASONS["open_too_long"] = ("A tournament is open for at most this many days.", "max")


@hooks.register
class Tournaments(
    hooks.InGame,
    hooks.InView,
    hooks.Dealer,
    hooks.Partings,
    hooks.PersonalData,
    hooks.Projection,
    hooks.InSchema,
    hooks.InDemo,
):
    tags = {"tournaments": "Duplicate: the daily and clubs' own, scored against the same cards."}
    enums = {"TournamentStatus": Status.values, "BoardOutcome": Outcome.values}

    def examples(self) -> dict[str, Json]:
        return examples()

    def fill(self, club: Club, members: Sequence[Player]) -> None:
        demo.hold(club, [*members[:-2], members[-1], members[-2]])

    def view_schema(self) -> dict[str, Any]:
        words = "Which board of which tournament this is. Null in other games."
        return {"tournament": shapes.BoardLabel(allow_null=True, help_text=words)}

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        return {"tournament": table.game.labels.get(LABEL)}

    def at_milestone(self, table: Table) -> None:
        if table.state.terms.shared_deal and table.state.over:
            results.record(table)

    def opens_to(self, game: Game, player: Player) -> bool:
        return LABEL in game.labels and secrecy.opens_to(game, player)

    def seals(self, game: Game) -> bool:
        return LABEL in game.labels and secrecy.is_open(game)

    def sealed(self) -> Q:
        return secrecy.games_of(Tournament.objects.filter(closed_at=None))

    def bot_secret(self, game_id: UUID) -> str | None:
        return boards.bot_secret(game_id)

    def forget(self, player: Player) -> None:
        """Their scores stay, without a name, since others' matchpoints rest on them."""
        Tournament.objects.filter(creator=player).update(creator=None)

    def leave_club(self, player: Player, club_id: UUID) -> None:
        """However they go, or a cheat could keep a rank by leaving ahead of the ban."""
        organising.withdraw(player, club_id)

    def export(self, player: Player) -> dict[str, Any]:
        entries = shapes.entries_of(player).order_by("tournament__opens_at", "tournament", "number")
        made = Tournament.objects.filter(creator=player).order_by("created_at", "pk")
        return {
            "tournaments": [
                shapes.show_tournament(each.tournament, each)
                for each in entries.select_related("tournament")
            ],
            "tournaments_made": [{"id": str(each.pk), "name": each.name} for each in made],
        }

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        empty = Tournament.objects.filter(
            club=None, entered=0, closed_at__lt=now - EMPTY_DAILY_KEPT
        )
        return {"empty dailies": empty}

    def audit(self, game_ids: Collection[UUID]) -> Iterable[str]:
        return [fault for each in recount.concerned(game_ids) for fault in recount.faults(each)]

    def rebuild(self, game_ids: Collection[UUID]) -> None:
        for tournament_id in recount.concerned(game_ids).values_list("pk", flat=True):
            recount.rebuild(tournament_id)

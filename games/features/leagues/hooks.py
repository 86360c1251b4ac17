"""Where leagues take part in a game's life, and in a player's."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from clubs.models import Club, Player
from common.jobs.runner import JOBS, Job
from common.problems import CODES
from common.reasons import REASONS
from common.refusals import REFUSALS
from games import hooks
from games.engine.events import Json
from games.features.leagues import demo, entries, recount, results, rounds, shapes
from games.features.leagues.examples import examples
from games.features.leagues.models import (
    LABEL,
    Advance,
    Decision,
    Format,
    Match,
    PairStatus,
    Ruling,
    Status,
)
from games.models import Voiding
from games.people.export import rows_of
from games.play.access import games_of
from games.store.table import Table

JOBS.append(Job(rounds.tend))
hooks.PUBLISHED.extend(["league.round_opened", "league.finished"])
CODES["league_started"] = (409, "The league has started")
CODES["league_over"] = (409, "The league is over")
CODES["already_in_a_pair"] = (409, "The player is already in a pair")
CODES["pair_not_entered"] = (409, "The pair is not entered")
CODES["too_few_pairs"] = (409, "The league has too few pairs")
CODES["too_many_rounds"] = (409, "The league has too many rounds for its pairs")
CODES["round_not_over"] = (409, "The round before is not over")
CODES["result_stands"] = (409, "The result can no longer be changed")
REFUSALS["player_in_a_pair"] = ("That player has entered or proposed another pair.", "player")
REASONS["not_two_players"] = ("A pair is two different players.",)
REASONS["cannot_play"] = ("One of the players cannot play at present.",)
REASONS["only_for_swiss"] = ("Only a Swiss league chooses its number of rounds.",)
REASONS["pair_not_in_match"] = ("That pair is not in the match.",)


@hooks.register
class Leagues(
    hooks.InGame,
    hooks.InView,
    hooks.Partings,
    hooks.PersonalData,
    hooks.Projection,
    hooks.InSchema,
    hooks.InDemo,
):
    tags = {"leagues": "A club's knockouts, round robins and Swiss leagues, between fixed pairs."}
    enums = {
        "LeagueFormat": Format.values,
        "LeagueStatus": Status.values,
        "LeagueAdvance": Advance.values,
        "PairStatus": PairStatus.values,
        "MatchDecision": Decision.values,
    }

    def examples(self) -> dict[str, Json]:
        return examples()

    def fill(self, club: Club, members: Sequence[Player]) -> None:
        demo.play_half(club, members)

    def view_schema(self) -> dict[str, Any]:
        words = "Which match of which league this is. Null in other games."
        return {"league": shapes.LeagueLabel(allow_null=True, help_text=words)}

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        return {"league": table.game.labels.get(LABEL)}

    def at_milestone(self, table: Table) -> None:
        if table.state.over and LABEL in table.game.labels:
            results.record(table)

    def at_voiding(self, table: Table, voiding: Voiding) -> None:
        self.at_milestone(table)

    def withdraw(self, player: Player) -> None:
        entries.drop_early_entries(player)

    def leave_club(self, player: Player, club_id: UUID) -> None:
        entries.drop_early_entries(player, club_id)

    def forget(self, player: Player) -> None:
        """The pair's results stay. Its name goes, since it is likely to hold theirs."""
        entries.naming([player.pk]).update(name="")

    def export(self, player: Player) -> Json:
        pairs = entries.naming([player.pk]).select_related("first", "second")
        matches = Match.objects.filter(game__in=games_of(player)).order_by("game__created_at")
        played = ("id", "league", "round", "game", "decided_by", "winner")
        return {
            "league_pairs": [
                shapes.show_pair(pair) | {"league": pair.league_id}
                for pair in pairs.order_by("league__created_at", "seed")
            ],
            "league_matches": rows_of(matches, *played),
            "league_rulings": rows_of(
                Ruling.objects.filter(by=player), "match", "winner", "reason", "at"
            ),
        }

    def audit(self, game_ids: Collection[UUID]) -> Iterable[str]:
        return [fault for each in recount.concerned(game_ids) for fault in recount.faults(each)]

    def rebuild(self, game_ids: Collection[UUID]) -> None:
        for league_id in recount.concerned(game_ids).values_list("pk", flat=True):
            recount.rebuild(league_id)

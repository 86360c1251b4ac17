"""Where ratings take part in a game's life."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from clubs.models import Club, Player
from games import hooks
from games.api.examples import ADA
from games.engine.events import Json
from games.engine.seats import SEATS
from games.features.ratings import demo, ledger, recount, signs
from games.features.ratings.basis import basis_of
from games.features.ratings.models import Flag, RatingChange
from games.features.ratings.shapes import Rating, RatingBases, RatingChanges, show_rating
from games.features.ratings.skill import Skill
from games.models import Voiding
from games.people.export import rows_of
from games.store.table import Table


@hooks.register
class Ratings(
    hooks.InGame,
    hooks.InView,
    hooks.InResult,
    hooks.InProfile,
    hooks.Rater,
    hooks.Examiner,
    hooks.InDemo,
    hooks.PersonalData,
    hooks.Projection,
    hooks.InSchema,
):
    def examples(self) -> dict[str, Json]:
        rating = show_rating(Skill(mu=28.1, sigma=6.9, games=12, leaderboard_games=10))
        return {"Profile": {"rating": rating}, "RatedPlayer": {"player": ADA, "rating": rating}}

    def fill(self, club: Club, members: Sequence[Player]) -> None:
        demo.play_rated_games()

    def examine(self, game_id: UUID) -> None:
        signs.examine(game_id)

    def profile_schema(self) -> dict[str, Any]:
        return {"rating": Rating(allow_null=True, help_text="Null before a rated game.")}

    def profile_fields(self, player: Player) -> Json:
        skill = ledger.skill_of(player.pk)
        return {"rating": show_rating(skill) if skill else None}

    def view_schema(self) -> dict[str, Any]:
        words = "What a rated game, once over, did to each seat's rating `value`."
        return {
            "rating_changes": RatingChanges(allow_null=True, help_text=words),
            "rating_basis": RatingBases(allow_null=True, help_text="What each seat is rated by."),
        }

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        state, changes = table.state, {}
        bases = state.settings.forfeit_after and {seat: basis_of(state, seat) for seat in SEATS}
        if state.settings.rated and state.over and not table.game.void:
            changes = dict(
                RatingChange.objects.filter(game=table.game.pk).values_list("seat", "change")
            )
        return {
            "rating_changes": dict.fromkeys(SEATS, 0) | changes if changes else None,
            "rating_basis": bases or None,
            # They come with the game's last event, and only `rebuild` changes them after that.
            "revision": table.game.labels.get("recounts", 0),
        }

    def at_milestone(self, table: Table) -> None:
        if table.state.settings.rated and table.state.over:
            ledger.apply_result(table.game.pk, table.state)

    def at_voiding(self, table: Table, voiding: Voiding) -> None:
        ledger.give_back(voiding)
        signs.close(Flag.objects.filter(game=voiding.game_id))

    def add_to_results(self, results: Sequence[Json]) -> None:
        counted = {each["game"]: each for each in results if each["rated"] and not each["void"]}
        changes = RatingChange.objects.filter(game__in=list(counted), given_back=False)
        for game_id, seat, change in changes.values_list("game", "seat", "change"):
            for sitter in counted[str(game_id)]["sitters"]:
                if sitter["seat"] == seat:
                    sitter["rating_change"] = change

    def export(self, player: Player) -> dict[str, Any]:
        changes = RatingChange.objects.filter(player=player).order_by("rated_at", "games")
        return {
            **self.profile_fields(player),
            "rating_changes": rows_of(
                changes,
                *("game", "seat", "change", "mu", "sigma", "rated_at", "spared_with", "given_back"),
            ),
        }

    def rating_of(self, player_id: UUID) -> int:
        return (ledger.skill_of(player_id) or Skill()).value

    def changes_of(self, player_id: UUID, game_ids: Any) -> dict[UUID, int]:
        theirs = RatingChange.objects.filter(player=player_id, game__in=game_ids, game__void=False)
        return dict(theirs.values_list("game", "change"))

    def covers(self, player_id: UUID, partner_id: UUID) -> bool:
        return not ledger.has_been_spared(player_id, partner_id)

    def audit(self, game_ids: Collection[UUID]) -> Iterable[str]:
        return recount.faults() if recount.concerns(game_ids) else ()

    def rebuild(self, game_ids: Collection[UUID]) -> None:
        if recount.concerns(game_ids):
            recount.rebuild()

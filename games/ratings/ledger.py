"""Writing down what a game did to ratings, and reading them."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from games.engine.events import to_datetime
from games.engine.state import State
from games.ratings.models import Rating, RatingChange
from games.ratings.skill import PROVISIONAL_GAMES, Skill, after_game

#: The leaderboard leaves out a player who has had no rated game for this long.
LAPSE = timedelta(days=90)
_COLUMNS = ("mu", "sigma", "games", "rated_at")


def apply_result(game_id: UUID, state: State) -> None:
    """In the transaction that ends a rated game, which holds the results' lock."""
    theirs = Rating.objects.filter(pk__in=[sitter.player for sitter in state.sitters])
    changes = changes_of(game_id, state, {rating.pk: rating.skill for rating in theirs})
    RatingChange.objects.bulk_create(changes)
    write_ratings(map(rating_after, changes))


def changes_of(game_id: UUID, state: State, skills: Mapping[UUID, Skill]) -> list[RatingChange]:
    """Not yet saved. `skills` are from before the game, and a new player has none."""
    players = {seat: UUID(sitter.player) for seat, sitter in state.people.items()}
    before = {seat: skills.get(player, Skill()) for seat, player in players.items()}
    return [
        RatingChange(
            game_id=game_id,
            seat=seat,
            player_id=players[seat],
            change=skill.value - before[seat].value,
            rated_at=to_datetime(state.at),
            **skill._asdict(),
        )
        for seat, skill in after_game(state, before).items()
    ]


def rating_after(change: RatingChange) -> Rating:
    return Rating(player_id=change.player_id, rated_at=change.rated_at, **change.skill._asdict())


def write_ratings(ratings: Iterable[Rating]) -> None:
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["player"], update_fields=_COLUMNS
    )


def skill_of(player_id: UUID) -> Skill | None:
    rating = Rating.objects.filter(pk=player_id).first()
    return rating.skill if rating else None


def leaderboard() -> QuerySet[Rating]:
    return Rating.objects.select_related("player").filter(
        games__gte=PROVISIONAL_GAMES, rated_at__gt=timezone.now() - LAPSE, player__is_active=True
    )

"""Writing down what a game did to ratings, and reading them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import cast
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from clubs.models import not_suspended
from games.engine.events import to_datetime
from games.engine.seats import Seat, opponents_of, partner_of
from games.engine.state import State
from games.features.ratings.basis import basis_of
from games.features.ratings.models import Rating, RatingChange
from games.features.ratings.skill import LEADERBOARD_GAMES, Skill, after_game, given_back
from games.models import Voiding

#: The leaderboard leaves out a player who has had no rated game for this long.
LAPSE = timedelta(days=90)
#: A game counts toward the leaderboard if each opponent has had this many against other people.
SEASONED_GAMES = 3
_COLUMNS = (*Skill._fields, "rated_at")

#: In how many of the games that rated the first player the second was an opponent.
Meetings = Callable[[UUID, UUID], int]


def apply_result(game_id: UUID, state: State) -> None:
    """In the transaction that ends a rated game, which holds the results' lock."""
    theirs = Rating.objects.filter(pk__in=[sitter.player for sitter in state.sitters])
    changes = changes_of(game_id, state, {rating.pk: rating.skill for rating in theirs}, _meetings)
    RatingChange.objects.bulk_create(changes)
    write_ratings(rating_after(change) for change in changes if not change.spared_with_id)


def changes_of(
    game_id: UUID, state: State, skills: Mapping[UUID, Skill], meetings: Meetings
) -> list[RatingChange]:
    """Not yet saved. `skills` and `meetings` are from before the game. A new player has none."""
    players = {seat: UUID(sitter.player) for seat, sitter in state.people.items()}
    before = {seat: skills.get(player, Skill()) for seat, player in players.items()}

    def is_seasoned(opponent: Seat, seat: Seat) -> bool:
        against = meetings(players[opponent], players[seat])
        return before[opponent].games - against >= SEASONED_GAMES

    def change(seat: Seat, skill: Skill, spared_with: UUID | None = None) -> RatingChange:
        return RatingChange(
            game_id=game_id,
            seat=seat,
            player_id=players[seat],
            change=skill.value - before[seat].value,
            moved=list(skill.less(before[seat])),
            rated_at=to_datetime(state.at),
            spared_with_id=spared_with,
            **skill._asdict(),
        )

    changes = []
    for seat, skill in after_game(state, before).items():
        # A game of version 1.1.0, which has no `forfeit_after`, counted against anyone.
        if skill.leaderboard_games < LEADERBOARD_GAMES and (
            not state.settings.forfeit_after
            or all(is_seasoned(opponent, seat) for opponent in opponents_of(seat))
        ):
            skill = skill._replace(leaderboard_games=skill.leaderboard_games + 1)
        changes.append(change(seat, skill))
    spared = [seat for seat in state.settings.covered if basis_of(state, seat) == "covered"]
    return changes + [change(seat, before[seat], players[partner_of(seat)]) for seat in spared]


def give_back(voiding: Voiding) -> None:
    """In the transaction that makes a rated game void, which holds the results' lock."""
    made = list(RatingChange.objects.filter(game=voiding.game_id))
    ratings = Rating.objects.in_bulk([each.player_id for each in made])
    changes = undoing(made, {pk: rating.skill for pk, rating in ratings.items()}, voiding)
    RatingChange.objects.bulk_create(changes)
    write_ratings(rating_after(each, ratings.get(each.player_id)) for each in changes)
    Rating.objects.filter(pk__in=list(ratings), games=0).delete()


def undoing(
    made: Iterable[RatingChange], skills: Mapping[UUID, Skill], voiding: Voiding
) -> list[RatingChange]:
    """Not yet saved. `made` are the game's own changes, and `skills` are as of the voiding."""
    return [
        RatingChange(
            game_id=each.game_id,
            seat=each.seat,
            player_id=each.player_id,
            change=-each.change,
            given_back=True,
            rated_at=voiding.at,
            **given_back(skills[each.player_id], each.moved, each.change)._asdict(),
        )
        for each in made
        if not each.spared_with_id
    ]


def has_been_spared(player_id: UUID, partner_id: UUID) -> bool:
    spared = RatingChange.objects.filter(player=player_id, spared_with=partner_id)
    return spared.filter(game__void=False).exists()


def rating_after(change: RatingChange, undone: Rating | None = None) -> Rating:
    """Giving a game back to the rating that is `undone` leaves the time of its latest game."""
    rated_at = (undone or change).rated_at
    return Rating(player_id=change.player_id, rated_at=rated_at, **change.skill._asdict())


def write_ratings(ratings: Iterable[Rating]) -> None:
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["player"], update_fields=_COLUMNS
    )


def skill_of(player_id: UUID) -> Skill | None:
    rating = Rating.objects.filter(pk=player_id).first()
    return rating.skill if rating else None


def leaderboard() -> QuerySet[Rating]:
    return Rating.objects.select_related("player").filter(
        not_suspended("player__"),
        leaderboard_games__gte=LEADERBOARD_GAMES,
        rated_at__gt=timezone.now() - LAPSE,
        player__is_active=True,
    )


def _meetings(player_id: UUID, opponent_id: UUID) -> int:
    rated = RatingChange.objects.filter(player=player_id, spared_with=None, game__void=False)
    together = rated.filter(game__sitters__player=opponent_id)
    seats = together.values_list("seat", "game__sitters__seat")
    return sum(other in opponents_of(cast(Seat, seat)) for seat, other in seats)

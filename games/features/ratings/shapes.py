"""Ratings as the API shows them."""

from typing import get_args

from rest_framework.serializers import BooleanField, CharField, FloatField, IntegerField

from clubs.api.shapes import Player
from common.api.fields import Shape
from games.api.shapes import by_seat
from games.engine.events import Json
from games.features.ratings.basis import Basis
from games.features.ratings.skill import LEADERBOARD_GAMES, PROVISIONAL_GAMES, Skill

RatingChanges = by_seat("RatingChanges", IntegerField)
_BASES = f"One of {', '.join(f'`{word}`' for word in get_args(Basis))}. More may be added."
RatingBases = by_seat("RatingBases", lambda: CharField(help_text=_BASES))


class Rating(Shape):
    value = IntegerField(help_text="What to show. A new player starts from 1500.")
    mu = FloatField(help_text="OpenSkill's estimate of skill.")
    sigma = FloatField(help_text="How unsure that is.")
    games = IntegerField(help_text="The rated games that it comes from.")
    leaderboard_games = IntegerField(
        help_text=f"Those that count toward the {LEADERBOARD_GAMES} which the leaderboard takes."
    )
    provisional = BooleanField(help_text=f"Until `games` is {PROVISIONAL_GAMES}.")


def show_rating(skill: Skill) -> Json:
    provisional = skill.games < PROVISIONAL_GAMES
    return {"value": skill.value, **skill._asdict(), "provisional": provisional}


class RatedPlayer(Shape):
    player = Player()
    rating = Rating()

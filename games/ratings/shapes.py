"""Ratings as the API shows them."""

from rest_framework.serializers import BooleanField, FloatField, IntegerField

from clubs.api.shapes import Player
from common.api.fields import Shape
from games.api.history import Stats
from games.api.shapes import by_seat
from games.engine.events import Json
from games.ratings.skill import PROVISIONAL_GAMES, Skill

RatingChanges = by_seat("RatingChanges", IntegerField)


class Rating(Shape):
    value = IntegerField(help_text="What to show. A new player starts from 1500.")
    mu = FloatField(help_text="OpenSkill's estimate of skill.")
    sigma = FloatField(help_text="How unsure that is.")
    games = IntegerField(help_text="The rated games that it comes from.")
    provisional = BooleanField(help_text=f"Until there are {PROVISIONAL_GAMES}.")


def show_rating(skill: Skill) -> Json:
    provisional = skill.games < PROVISIONAL_GAMES
    return {"value": skill.value, **skill._asdict(), "provisional": provisional}


class Profile(Player):
    rating = Rating(allow_null=True, help_text="Null before a rated game.")
    stats = Stats()


class RatedPlayer(Shape):
    player = Player()
    rating = Rating()

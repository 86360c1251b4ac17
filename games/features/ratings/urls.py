from django.urls import path

from common.api import paths  # noqa: F401 - registers <id:>
from games.features.ratings import routes

urlpatterns = [
    path("players/<id:player_id>", routes.ProfileRoute.as_view()),
    path("leaderboard", routes.RatingsRoute.as_view()),
]

from django.urls import path

from games.features.ratings import routes

urlpatterns = [
    path("leaderboard", routes.RatingsRoute.as_view()),
]

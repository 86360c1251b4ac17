from django.urls import path

from games.features.leagues import routes

urlpatterns = [
    path("leagues", routes.LeaguesRoute.as_view()),
    path("leagues/<id:league_id>", routes.LeagueRoute.as_view()),
    path("leagues/<id:league_id>/pairs", routes.PairsRoute.as_view()),
    path("leagues/<id:league_id>/pairs/<id:pair_id>", routes.PairRoute.as_view()),
    path("leagues/<id:league_id>/rounds", routes.RoundsRoute.as_view()),
    path("leagues/<id:league_id>/matches/<id:match_id>/ruling", routes.RulingRoute.as_view()),
    path("leagues/<id:league_id>/standings", routes.StandingsRoute.as_view()),
]

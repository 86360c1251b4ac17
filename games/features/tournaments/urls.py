from django.urls import path

from games.features.tournaments import routes

urlpatterns = [
    path("tournaments", routes.TournamentsRoute.as_view()),
    path("tournaments/daily", routes.DailyRoute.as_view()),
    path("tournaments/<id:tournament_id>", routes.TournamentRoute.as_view()),
    path("tournaments/<id:tournament_id>/play", routes.PlayRoute.as_view()),
    path("tournaments/<id:tournament_id>/standings", routes.StandingsRoute.as_view()),
    path("tournaments/<id:tournament_id>/boards/<int:board_number>", routes.BoardRoute.as_view()),
]

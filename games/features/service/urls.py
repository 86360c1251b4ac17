from django.urls import path

from games.features.service.routes import games, players, reports, results

urlpatterns = [
    path("service/players", players.PlayersRoute.as_view()),
    path("service/players/<id:player_id>", players.PlayerRoute.as_view()),
    path("service/players/<id:player_id>/tokens", players.TokensRoute.as_view()),
    path("service/players/<id:player_id>/suspension", players.SuspensionRoute.as_view()),
    path("service/games", games.GamesRoute.as_view()),
    path("service/games/<id:game_id>", games.GameRoute.as_view()),
    path("service/games/<id:game_id>/events", games.EventsRoute.as_view()),
    path("service/games/<id:game_id>/stream", games.StreamRoute.as_view()),
    path("service/games/<id:game_id>/record", games.RecordRoute.as_view()),
    path("service/games/<id:game_id>/end", games.EndRoute.as_view()),
    path("service/games/<id:game_id>/void", games.VoidRoute.as_view()),
    path("service/results", results.ResultsRoute.as_view()),
    path("service/reports", reports.ReportsRoute.as_view()),
    path("service/reports/<id:report_id>/close", reports.CloseRoute.as_view()),
]

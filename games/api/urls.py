from django.urls import include, path

from games.api import account, advice, games, history, levels, moves, presets, reports, streams

of_a_game = [
    path("plays", moves.PlaysRoute.as_view()),
    path("bids", moves.BidsRoute.as_view()),
    path("passes", moves.PassesRoute.as_view()),
    path("look", moves.LookRoute.as_view()),
    path("claim", moves.ClaimRoute.as_view()),
    path("concede", moves.ConcedeRoute.as_view()),
    path("cut", moves.CutRoute.as_view()),
    path("say", moves.SayRoute.as_view()),
    path("resume", moves.ResumeRoute.as_view()),
    path("leave", moves.LeaveRoute.as_view()),
    path("events", games.EventsRoute.as_view()),
    path("stream", streams.GameStreamRoute.as_view()),
    path("hint", advice.HintRoute.as_view()),
    path("hands/<int:hand_number>/review", advice.ReviewRoute.as_view()),
    path("replay", history.ReplayRoute.as_view()),
    path("record", history.RecordRoute.as_view()),
]

urlpatterns = [
    path("games/<id:game_id>/", include(of_a_game)),
    path("games/<id:game_id>", games.GameRoute.as_view()),
    path("games", games.GamesRoute.as_view()),
    path("bot-levels", levels.LevelsRoute.as_view()),
    path("presets", presets.PresetsRoute.as_view()),
    path("rule-options", presets.RuleOptionsRoute.as_view()),
    path("reports", reports.ReportsRoute.as_view()),
    path("auth/reset/confirm", account.ConfirmResetRoute.as_view()),
    path("me", account.MeRoute.as_view()),
    path("clubs/<id:club_id>/leaderboard", history.LeaderboardRoute.as_view()),
    path("players/<id:player_id>", history.ProfileRoute.as_view()),
    path("me/export", account.ExportRoute.as_view()),
    path("me/stats", history.StatsRoute.as_view()),
    path("me/stream", streams.PlayerStreamRoute.as_view()),
]

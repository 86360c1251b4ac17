from django.urls import path

from games.lobby import routes, table_routes

urlpatterns = [
    path("games/<id:game_id>/rematch", routes.RematchRoute.as_view()),
    path("games/<id:game_id>/invites", routes.GameInvitesRoute.as_view()),
    path("games/<id:game_id>/sit", table_routes.SitRoute.as_view()),
    path("games/<id:game_id>/ready", table_routes.ReadyRoute.as_view()),
    path("games/<id:game_id>/start", table_routes.StartRoute.as_view()),
    path("games/<id:game_id>/players/<id:player_id>", table_routes.PlayerRoute.as_view()),
    path("tables/<str:code>", table_routes.CodeRoute.as_view()),
    path("tables/<str:code>/join", table_routes.JoinRoute.as_view()),
    path("invites", routes.InvitesRoute.as_view()),
    path("invites/<id:invite_id>", routes.InviteRoute.as_view()),
    path("invites/<id:invite_id>/accept", routes.AcceptRoute.as_view()),
    path("invites/<id:invite_id>/decline", routes.DeclineRoute.as_view()),
    path("invites/<id:invite_id>/cancel", routes.CancelRoute.as_view()),
]

from django.urls import path

from common.api import paths  # noqa: F401 - registers <id:>
from games.lobby import routes

urlpatterns = [
    path("games/<id:game_id>/rematch", routes.RematchRoute.as_view()),
    path("games/<id:game_id>/invites", routes.GameInvitesRoute.as_view()),
    path("invites", routes.InvitesRoute.as_view()),
    path("invites/<id:invite_id>", routes.InviteRoute.as_view()),
    path("invites/<id:invite_id>/accept", routes.AcceptRoute.as_view()),
    path("invites/<id:invite_id>/decline", routes.DeclineRoute.as_view()),
    path("invites/<id:invite_id>/cancel", routes.CancelRoute.as_view()),
]

from django.urls import path

from clubs.membership import routes

urlpatterns = [
    path("clubs", routes.ClubsRoute.as_view()),
    path("clubs/join", routes.JoinRoute.as_view()),
    path("clubs/<id:club_id>", routes.ClubRoute.as_view()),
    path("clubs/<id:club_id>/join-code", routes.JoinCodeRoute.as_view()),
    path("clubs/<id:club_id>/members", routes.MembersRoute.as_view()),
    path("clubs/<id:club_id>/members/<id:player_id>", routes.MemberRoute.as_view()),
    path("clubs/<id:club_id>/bans", routes.BansRoute.as_view()),
    path("clubs/<id:club_id>/bans/<id:player_id>", routes.BanRoute.as_view()),
]

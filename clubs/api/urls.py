from django.urls import path

from clubs.api import (
    blocks,
    clubs,
    devices,
    identities,
    players,
    recovery,
    server,
)
from common.api import paths  # noqa: F401 - paths registers <id:>

urlpatterns = [
    path("auth/guest", players.GuestRoute.as_view()),
    path("auth/register", players.RegisterRoute.as_view()),
    path("auth/login", players.LoginRoute.as_view()),
    path("auth/password", players.PasswordRoute.as_view()),
    path("auth/logout", players.LogoutRoute.as_view()),
    path("auth/stream-ticket", players.TicketRoute.as_view()),
    path("auth/oidc", identities.OidcRoute.as_view()),
    path("auth/email/confirm", recovery.ConfirmEmailRoute.as_view()),
    path("auth/reset", recovery.ResetRoute.as_view()),
    path("server", server.ServerRoute.as_view()),
    path("me/email", recovery.EmailRoute.as_view()),
    path("me/identities", identities.IdentitiesRoute.as_view()),
    path("me/identities/<id:identity_id>", identities.IdentityRoute.as_view()),
    path("me/devices", devices.DevicesRoute.as_view()),
    path("me/devices/<id:device_id>", devices.DeviceRoute.as_view()),
    path("me/blocks", blocks.BlocksRoute.as_view()),
    path("me/blocks/<id:player_id>", blocks.BlockRoute.as_view()),
    path("clubs", clubs.ClubsRoute.as_view()),
    path("clubs/join", clubs.JoinRoute.as_view()),
    path("clubs/<id:club_id>", clubs.ClubRoute.as_view()),
    path("clubs/<id:club_id>/join-code", clubs.JoinCodeRoute.as_view()),
    path("clubs/<id:club_id>/members", clubs.MembersRoute.as_view()),
    path("clubs/<id:club_id>/members/<id:player_id>", clubs.MemberRoute.as_view()),
    path("clubs/<id:club_id>/bans", clubs.BansRoute.as_view()),
    path("clubs/<id:club_id>/bans/<id:player_id>", clubs.BanRoute.as_view()),
]

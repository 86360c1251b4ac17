from django.urls import path

from clubs.accounts.routes import devices, identities, players, recovery, server

urlpatterns = [
    path("auth/guest", players.GuestRoute.as_view()),
    path("auth/register", players.RegisterRoute.as_view()),
    path("auth/login", players.LoginRoute.as_view()),
    path("auth/password", players.PasswordRoute.as_view()),
    path("auth/logout", players.LogoutRoute.as_view()),
    path("auth/stream-ticket", players.StreamTicketRoute.as_view()),
    path("auth/oidc", identities.OidcRoute.as_view()),
    path("auth/email/confirm", recovery.ConfirmEmailRoute.as_view()),
    path("auth/reset", recovery.ResetRoute.as_view()),
    path("server", server.ServerRoute.as_view()),
    path("me/email", recovery.EmailRoute.as_view()),
    path("me/identities", identities.IdentitiesRoute.as_view()),
    path("me/identities/<id:identity_id>", identities.IdentityRoute.as_view()),
    path("me/devices", devices.DevicesRoute.as_view()),
    path("me/devices/<id:device_id>", devices.DeviceRoute.as_view()),
]

from django.conf import settings
from django.contrib import admin
from django.urls import include, path, register_converter
from django.views.generic import RedirectView

from common.api.paths import IdConverter
from games.browser.pages import table
from spades_api.http import health
from spades_api.openapi import pages

register_converter(IdConverter, "id")

urlpatterns = [
    path("", table, name="table"),
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("games.lobby.urls")),
    path("api/v1/", include("games.features.ratings.urls")),
    path("api/v1/", include("games.features.tournaments.urls")),
    path("api/v1/", include("clubs.accounts.urls")),
    path("api/v1/", include("clubs.membership.urls")),
    path("api/v1/", include("clubs.moderation.urls")),
    path("api/schema", pages.SchemaRoute.as_view(), name="schema"),
    path("api/docs", pages.docs_page),
    *health.urlpatterns,
]
if settings.ADMIN_IS_ON:
    urlpatterns += [
        path("admin/", admin.site.urls),
        path("admin", RedirectView.as_view(url="/admin/")),
    ]

handler400 = "spades_api.http.errors.bad_request"
handler404 = "spades_api.http.errors.not_found"
handler500 = "spades_api.http.errors.server_error"

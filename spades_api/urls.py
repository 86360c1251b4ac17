from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from games.browser import pages
from spades_api import api_docs, health

urlpatterns = [
    path("", pages.table, name="table"),
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("games.lobby.urls")),
    path("api/v1/", include("games.ratings.urls")),
    path("api/v1/", include("games.tournaments.urls")),
    path("api/v1/", include("clubs.api.urls")),
    path("api/schema", api_docs.SchemaRoute.as_view(), name="schema"),
    path("api/docs", api_docs.docs_page),
    *health.urlpatterns,
]
if settings.ADMIN_IS_ON:
    urlpatterns += [
        path("admin/", admin.site.urls),
        path("admin", RedirectView.as_view(url="/admin/")),
    ]

handler400 = "spades_api.errors.bad_request"
handler404 = "spades_api.errors.not_found"
handler500 = "spades_api.errors.server_error"

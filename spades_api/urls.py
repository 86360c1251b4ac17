from django.conf import settings
from django.contrib import admin
from django.urls import include, path, register_converter
from django.utils.module_loading import module_has_submodule
from django.views.generic import RedirectView

from common.api.paths import IdConverter
from games import features
from games.browser.pages import table
from spades_api.http import health, metrics
from spades_api.openapi import pages

register_converter(IdConverter, "id")

_ROUTES = [
    *("games.api", "games.lobby", "clubs.accounts", "clubs.membership", "clubs.moderation"),
    *(app.name for app in features.installed() if module_has_submodule(app.module, "urls")),
]

urlpatterns = [
    path("", table, name="table"),
    *(path("api/v1/", include(f"{package}.urls")) for package in _ROUTES),
    path("api/schema", pages.SchemaRoute.as_view(), name="schema"),
    path("api/docs", pages.docs_page),
    *health.urlpatterns,
    *metrics.urlpatterns,
]
if settings.ADMIN_IS_ON:
    urlpatterns += [
        path("admin/", admin.site.urls),
        path("admin", RedirectView.as_view(url="/admin/")),
    ]

handler400 = "spades_api.http.errors.bad_request"
handler404 = "spades_api.http.errors.not_found"
handler500 = "spades_api.http.errors.server_error"

"""The OpenAPI schema and the page that shows it."""

import threading
from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerView
from rest_framework.request import Request
from rest_framework.views import APIView

from common import pools
from spades_api.openapi.published import PublishedGenerator

# drf-spectacular keeps its state on the views, so two builds at once would spoil each other.
_building = threading.Lock()


@cache
def _schema() -> bytes:
    generator: Any = PublishedGenerator
    renderer: Any = OpenApiJsonRenderer
    return bytes(renderer().render(generator().get_schema(public=True), renderer_context={}))


class SchemaRoute(APIView):
    """Built once a process: anyone may ask for it, and building it is slow."""

    pool = pools.RECORDS
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        with _building:
            return HttpResponse(_schema(), content_type="application/json")


docs_page = SpectacularSwaggerView.as_view(url_name="schema", title="Spades API")

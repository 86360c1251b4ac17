"""The replay page and the JSON that it draws, all as a spectator sees them."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe
from rest_framework.exceptions import APIException

from common.admin.base import ServiceAdmin, reason
from common.problems import invalid
from games.engine.events import Json, redact
from games.services.history import replay_view
from games.store import log
from games.store.loading import load
from games.store.table import Table, reading

#: Nobody's id. Staff watch as spectators, even a game in which they have a seat.
SPECTATOR = UUID(int=0)


def urls(games: ServiceAdmin) -> list[URLPattern]:
    views: dict[str, Callable[[HttpRequest, UUID], HttpResponse]] = {
        "replay": partial(_page, games),
        "events": partial(_as_json, _events),
        "position": partial(_as_json, _position),
    }
    return [
        path(f"<uuid:game_id>/{name}/", _guarded(games, view), name=f"games_game_{name}")
        for name, view in views.items()
    ]


def _guarded(
    games: ServiceAdmin, view: Callable[[HttpRequest, UUID], HttpResponse]
) -> Callable[..., HttpResponse]:
    @require_safe
    def guarded(request: HttpRequest, game_id: UUID) -> HttpResponse:
        if not games.has_view_permission(request):
            raise PermissionDenied
        return view(request, game_id)

    return games.admin_site.admin_view(guarded)


def _page(games: ServiceAdmin, request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = get_object_or_404(games.get_queryset(request), pk=game_id)
    context = games.page_context(request, "Replay", original=game)
    return TemplateResponse(request, "admin/games/game/replay.html", context)


def _as_json(
    show: Callable[[HttpRequest, Table], Json], request: HttpRequest, game_id: UUID
) -> HttpResponse:
    try:
        with reading(game_id):
            table = load(game_id)
            if table is None:
                raise Http404
            return JsonResponse(show(request, table))
    except APIException as refusal:
        return JsonResponse({"detail": reason(refusal)}, status=refusal.status_code)


def _events(request: HttpRequest, table: Table) -> Json:
    events = log.events(table.game.pk, upto=table.state.version)
    return {"events": [redact(event, None) for event in events]}


def _position(request: HttpRequest, table: Table) -> Json:
    try:
        version = int(request.GET.get("version", table.state.version))
    except ValueError:
        raise invalid("version", "A version is a whole number.") from None
    return replay_view(table, SPECTATOR, version)

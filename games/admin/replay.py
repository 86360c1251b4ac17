"""The replay page and the JSON that it draws, as a spectator or as one seat saw the game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe
from rest_framework.exceptions import APIException

from common.admin.base import ServiceAdmin, reason
from common.problems import Problem, invalid
from games.admin.seats import holders_in_words
from games.admin.timeline import for_staff
from games.engine.events import Event, Json
from games.engine.evolve import evolve
from games.engine.seats import SEATS
from games.engine.state import State
from games.engine.view import table_view
from games.models import Game
from games.play.access import require_unsealed
from games.play.history import replay_view, table_at
from games.store import log
from games.store.loading import load
from games.store.table import UNREADABLE, DamagedGame, Table, reading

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


def replay_context(game: Game) -> dict[str, Any]:
    """For a page that includes `replay_options.html` and `replay_table.html`."""
    return {"game": game, "seats": holders_in_words(game)}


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
    context = games.page_context(request, "Replay", original=game, **replay_context(game))
    return TemplateResponse(request, "admin/games/game/replay.html", context)


def _as_json(
    show: Callable[[HttpRequest, Table], Json], request: HttpRequest, game_id: UUID
) -> HttpResponse:
    try:
        with reading(game_id):
            table = _table(game_id)
            require_unsealed(table.game)
            return JsonResponse(show(request, table))
    except APIException as refusal:
        return JsonResponse({"detail": reason(refusal)}, status=refusal.status_code)


def _table(game_id: UUID) -> Table:
    """A damaged game is shown as far as its log can be read."""
    try:
        table = load(game_id)
    except DamagedGame:
        game = Game.objects.get(pk=game_id)
        events, state = _readable(game)
        if not events or (state.over and not game.ended_at):
            raise
        names = {str(each.player_id): each.player.display_name for each in game.sitters.all()}
        return Table(game, state, names)
    if table is None:
        raise Http404
    return table


def _readable(game: Game) -> tuple[list[Event], State]:
    events, state = [], State()
    with suppress(*UNREADABLE):
        for row in log.rows(game.pk, upto=game.version):
            event = row.event()
            if event.seq != state.version + 1:
                break
            state = evolve(state, event)
            events.append(event)
    return events, state


def _events(request: HttpRequest, table: Table) -> Json:
    events, _ = _readable(table.game)
    if not events:
        raise DamagedGame
    return {
        "events": [for_staff(event, over=table.state.over) for event in events],
        "whole": len(events) >= table.game.version,
    }


def _position(request: HttpRequest, table: Table) -> Json:
    latest = table.state.version
    try:
        version = int(request.GET.get("version", latest))
    except ValueError:
        raise invalid("version", "A version is a whole number.", "not_an_integer") from None
    if 1 < version <= latest:
        # Stop at this very event. A bot looks and bids in one command, and they are two steps.
        table = replace(table, state=replace(table.state, version=version))
    view = replay_view(table, SPECTATOR, version)
    if not (asked := request.GET.get("seat")):
        return view
    seat = next((each for each in SEATS if each == asked), None)
    if seat is None:
        raise invalid(
            "seat", f"A seat is one of: {', '.join(SEATS)}.", "not_a_choice", choices=SEATS
        )
    if not table.state.over:
        raise Problem("game_not_over", "A seat's view shows its cards, so it waits for the end.")
    then = table_at(table, version)
    seen = table_view(then.state, seat, {each: {} for each in then.names})
    return view | {"you": seen["you"], "hands": None}

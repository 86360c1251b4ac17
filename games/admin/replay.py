"""The replay page and the JSON that it draws, as a spectator or as one seat saw the game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe
from rest_framework.exceptions import APIException

from common.admin.base import ServiceAdmin, reason
from common.admin.links import page_of
from common.problems import Problem, invalid
from games.admin.game_page import score_chart
from games.admin.seats import holders_in_words
from games.admin.timeline import for_staff
from games.engine.events import Event, Json
from games.engine.evolve import evolve
from games.engine.seats import SEATS, Seat
from games.engine.state import State
from games.engine.view import table_view
from games.models import Game
from games.play import advice
from games.play.access import is_sealed, require_unsealed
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
        "review": partial(_as_json, _review),
    }
    return [
        path(f"<uuid:game_id>/{name}/", _guarded(games, view), name=f"games_game_{name}")
        for name, view in views.items()
    ]


def replay_context(game: Game) -> dict[str, Any]:
    """For a page that includes `replay_options.html` and `replay_table.html`."""
    if is_sealed(game):
        return {}
    context: dict[str, Any] = {"game": game, "seats": holders_in_words(game)}
    with suppress(DamagedGame), reading(game.pk):
        context["chart"] = score_chart(game, _table(game.pk).state.scoresheet)
    return context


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
    if is_sealed(game):
        messages.info(request, "Its replay opens when the tournament closes.")
        return HttpResponseRedirect(page_of(game))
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
    version = _number(request, "version", latest)
    if 1 < version <= latest:
        # Stop at this very event. A bot looks and bids in one command, and they are two steps.
        table = replace(table, state=replace(table.state, version=version))
    view = replay_view(table, SPECTATOR, version)
    if not request.GET.get("seat"):
        return view
    seat = _seat_to_show(request, table)
    then = table_at(table, version)
    seen = table_view(then.state, seat, {each: {} for each in then.names})
    return view | {"you": seen["you"], "hands": None}


def _review(request: HttpRequest, table: Table) -> Json:
    return advice.review_of_a_seat(
        table, _seat_to_show(request, table), _number(request, "hand", 1)
    )


def _seat_to_show(request: HttpRequest, table: Table) -> Seat:
    seat = next((each for each in SEATS if each == request.GET.get("seat")), None)
    if seat is None:
        detail = f"A seat is one of: {', '.join(SEATS)}."
        raise invalid("seat", detail, "not_a_choice", choices=SEATS)
    if not table.state.over:
        raise Problem("game_not_over", "A seat's view shows its cards, so it waits for the end.")
    return seat


def _number(request: HttpRequest, name: str, default: int) -> int:
    try:
        return int(request.GET.get(name, default))
    except ValueError:
        raise invalid(name, f"A {name} is a whole number.", "not_an_integer") from None

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.html import format_html

from clubs.admin.filters import ClubFilter
from clubs.admin.marks import marked
from common.admin.actions import action, confirmed, report, selection, way_back
from common.admin.base import NOTHING, Said
from common.admin.filters import FixedFilter
from common.admin.links import link
from common.admin.parts import day
from common.problems import Problem
from games.admin import consequences, findings, records, replay
from games.admin.game_page import game_page
from games.admin.game_parts import GameParts, StateFilter, can_be_made_void
from games.admin.questions import PerhapsWhy, Why
from games.engine.presets import PRESETS
from games.models import Game
from games.play import tables
from games.play.access import SEALED, is_sealed
from games.play.history import with_sitters
from games.play.voiding import void_game
from games.repair import audit, damage, rounds
from games.store.table import reading

_VARIANTS = {
    "standard": ("Standard", False, False),
    "deuces": ("Deuces", True, False),
    "jokers": ("Jokers", False, True),
    "both": ("Deuces and Jokers", True, True),
}


class VariantFilter(FixedFilter):
    title = parameter_name = "variant"
    options = {
        value: (label, Q(deuces=deuces, jokers=jokers))
        for value, (label, deuces, jokers) in _VARIANTS.items()
    }


class PresetFilter(FixedFilter):
    title = parameter_name = "preset"
    options = {
        **{key: (preset.name, Q(preset=key)) for key, preset in PRESETS.items()},
        "none": ("Other rules", Q(preset="")),
    }


@admin.register(Game)
class GameAdmin(GameParts):
    grants = {
        "view": "See, replay, audit and download games",
        "change": "End games, make them void, set damaged ones aside and bring them back",
    }
    in_menu = 1
    change_form_template = "admin/games/game/change_form.html"
    list_display = (
        *("__str__", "players", "club_name", "mode", "variant"),
        *("state", "score", "created_at", "audited", "replay_link"),
    )
    list_filter = (
        StateFilter,
        ClubFilter,
        "status",
        "mode",
        PresetFilter,
        VariantFilter,
        "created_at",
    )
    date_hierarchy = "created_at"
    lookups = (
        *("state", "club", "status__exact", "mode__exact", "preset", "variant"),
        *(f"created_at__{part}" for part in ("gte", "lt", "year", "month", "day")),
    )
    search_fields = ("sitters__player__display_name", "sitters__player__username", "club__name")
    id_fields = ("id", "sitters__player__id")
    search_help_text = "A player's name or #tag, a club, a tournament, a table's code, or an id."
    ordering = ("-created_at",)
    actions = ("audit", "download", "end", "make_void", "set_aside", "bring_back")
    # The template shows the game. Named all the same, or Django would list every column.
    fields = readonly_fields = ("id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        games: QuerySet[Game] = super().get_queryset(request)
        return with_sitters(games.select_related("club"))

    def get_urls(self) -> list[URLPattern]:
        return [*replay.urls(self), *super().get_urls()]

    def buttons(self, request: HttpRequest, obj: Game) -> list[str]:
        if obj.set_aside:
            return ["audit", "bring_back"]
        if obj.ended_at and is_sealed(obj):
            return ["audit", "set_aside"]
        if can_be_made_void(obj):
            return ["audit", "download", "make_void", "set_aside"]
        return ["audit", "download" if obj.ended_at else "end", "set_aside"]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        game = context["original"]
        context |= {"variant": self.variant(game), "club": game.club and marked(game.club)}
        context["audited"] = self.audited(game)
        if is_sealed(game):
            context["sealed"] = SEALED
        else:
            try:
                with reading(game.pk):
                    context |= game_page(game, request.GET.get("hands"))
            except Problem as refusal:
                context["damage"] = refusal.detail
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description="Status")
    def state(self, game: Game) -> str:
        if game.set_aside:
            return "Set aside"
        return "Void" if game.void else game.get_status_display()

    def variant(self, game: Game) -> str:
        options = [game.deuces, game.jokers]
        return next(label for label, *its in _VARIANTS.values() if its == options)

    @admin.display(description="NS : EW")
    def score(self, game: Game) -> str:
        if is_sealed(game):
            return "Sealed"
        return f"{game.north_south_score} : {game.east_west_score}"

    @admin.display(description="Replay")
    def replay_link(self, game: Game) -> str:
        return NOTHING if is_sealed(game) else link(Game, "Replay", "replay", game.pk)

    @admin.display(ordering="audited_at")
    def audited(self, game: Game) -> str:
        if game.audit_failed:
            failed = format_html('<span class="mark failed">{}</span>', "Failed")
            return link(Game, failed, "action", "audit", ids=game.pk, from_page=1)
        if game.audited_at:
            return f"{day(game.audited_at)} {game.audited_at:%H:%M}"
        return "Soon" if game.ended_at and not game.set_aside else NOTHING

    @report(menu="Audit selected games", button="Audit", permission="view")
    def audit(self, request: HttpRequest, queryset: QuerySet[Game]) -> HttpResponse:
        games = selection(queryset)
        verdicts = list(zip(games, audit.audit_games([game.pk for game in games]), strict=True))
        for _, verdict in verdicts:
            rounds.record(verdict)
        context = self.page_context(
            request,
            "Audit",
            verdicts=[
                (game, verdict, None if verdict.ok else findings.explain(game, verdict.fault))
                for game, verdict in sorted(verdicts, key=lambda pair: pair[1].ok)
            ],
            failed=sum(not verdict.ok for _, verdict in verdicts),
            triggers=audit.audit_triggers(),
            back=way_back(self, request, games),
        )
        return TemplateResponse(request, "admin/games/game/audit.html", context)

    @action(menu="Download records of selected games", button="Download record", permission="view")
    def download(self, request: HttpRequest, queryset: QuerySet[Game]) -> HttpResponse:
        return records.download(request, selection(queryset))

    @confirmed(
        menu="End selected games",
        button="End the game",
        warning="This cannot be undone. The game is marked as abandoned, and nobody wins. It rates "
        "nobody but a player who has forfeited, and adds nothing to statistics: whoever has left "
        "it stays counted as having left. Its record then shows every card, unless it is sealed.",
        remark=consequences.of_ending,
        form=PerhapsWhy,
        done="Ended",
        permission="intervene",
    )
    def end(self, request: HttpRequest, game: Game, reason: str) -> Said:
        return tables.end_game(game_id=game.pk, reason=reason)

    @confirmed(
        menu="Make selected games void",
        button="Make void",
        warning=consequences.VOIDING,
        form=Why,
        done="Made void",
        permission="intervene",
    )
    def make_void(self, request: HttpRequest, game: Game, reason: str) -> Said:
        return void_game(game_id=game.pk, reason=reason)

    @confirmed(
        menu="Set selected damaged games aside",
        button="Set aside as damaged",
        warning="Only for a game that fails its audit. It leaves its players' lists and stops "
        "counting against their limit, and they cannot open it. Its log is kept as it is, and so "
        "are any statistics and ratings that it has given. An unfinished board is used up.",
        done="Set aside",
        permission="intervene",
    )
    def set_aside(self, request: HttpRequest, game: Game) -> Said:
        return damage.set_aside(game_id=game.pk)

    @confirmed(
        menu="Bring selected games back",
        button="Bring back",
        warning="The game is rebuilt from its log, if that is sound again, and its players can "
        "open it. If it is unfinished, its bots and clocks start again.",
        done="Brought back",
        permission="intervene",
    )
    def bring_back(self, request: HttpRequest, game: Game) -> Said:
        return damage.bring_back(game_id=game.pk)

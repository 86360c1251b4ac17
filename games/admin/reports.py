"""The queue of reports. Each page has its game's replay."""

from typing import Any

from django.contrib import admin
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from clubs.admin.fields import staff_member
from clubs.admin.history import ON_REPORT
from clubs.admin.marks import marked
from clubs.models import Outcome, Reason, Report
from clubs.moderation import reports
from common.admin.actions import confirmed
from common.admin.base import Said, column, note, short_id
from common.admin.filters import FixedFilter
from common.history import Change
from common.problems import Problem
from games.admin import consequences, replay
from games.admin.base import ReadOnlyAdmin, game_link
from games.admin.questions import PerhapsWhy, Suspending, Why
from games.models import Game
from games.people import staff
from games.play import figures
from games.play.voiding import void_game


class OutcomeFilter(FixedFilter):
    title = parameter_name = "outcome"
    options = {value: (str(label), Q(outcome=value)) for value, label in Outcome.choices}


class ReasonFilter(FixedFilter):
    title = parameter_name = "reason"
    options = {value: (str(label), Q(reason=value)) for value, label in Reason.choices}


def _whom(report: Report) -> str:
    return str(report.player)


def _whose_name(report: Report) -> str:
    if report.name in ("", report.player.display_name):
        return _whom(report)
    return f"{report.player}, who has changed it from “{report.name}” since the report."


def _whom_to_suspend(report: Report) -> str:
    return f"{report.player}. {consequences.of_suspending(report.player)}".strip()


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    grants = {
        "view": "See reports",
        "change": "Dismiss reports, and act on them if allowed to change players",
    }
    change_form_template = "admin/clubs/report/change_form.html"
    list_display = ("__str__", "about", "reason", "by", "game", "outcome", "created_at")
    list_filter = (OutcomeFilter, ReasonFilter)
    lookups = ("outcome", "reason")
    search_fields = tuple(
        f"{who}__{name}" for who in ("player", "reporter") for name in ("display_name", "username")
    )
    id_fields = ("id", "game_id", "player__id", "reporter__id")
    search_help_text = "A player's name, or the id of a report, a game or a player."
    # The open ones come first, the oldest at the top.
    ordering = (F("closed_at").desc(nulls_first=True), "created_at")
    actions = ("dismiss", "reset_name", "suspend", "make_void")
    fields = readonly_fields = (
        *("about", "name", "conduct", "reason", "note", "by", "game"),
        *("created_at", "outcome", "closed_at", "closing_note"),
    )

    about = column("Player", "player", marked, ordering="player__display_name")
    by = column("Reported by", "reporter", marked, ordering="reporter__display_name")
    game = column("Game", "game_id", game_link)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        rows: QuerySet[Report] = super().get_queryset(request)
        # Every page, search and action starts here, so nobody meets a report about themselves.
        return rows.exclude(player=staff_member(request)).select_related("player", "reporter")

    def has_sanction_permission(self, request: HttpRequest) -> bool:
        changes_players = request.user.has_perm("clubs.change_player")
        return changes_players and self.has_intervene_permission(request)

    def has_voiding_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.change_game") and self.has_intervene_permission(request)

    def buttons(self, request: HttpRequest, obj: Report) -> list[str]:
        if obj.outcome != Outcome.OPEN:
            return []
        in_reach = not obj.player.erased_at and staff.may_manage(staff_member(request), obj.player)
        over = Game.objects.filter(void=False).exclude(Q(ended_at=None) | Q(mode="duplicate"))
        voidable = obj.game_id is not None and over.filter(pk=obj.game_id).exists()
        return ["dismiss", *["reset_name", "suspend"] * in_reach, *["make_void"] * voidable]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        games, game_id = self.admin_site.get_model_admin(Game), context["original"].game_id
        if game_id and games.has_view_permission(request):
            context |= replay.replay_context(games.get_queryset(request).get(pk=game_id))
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description="So far")
    def conduct(self, report: Report) -> str:
        stats, theirs = figures.stats_of(report.player), report.player.reports
        return format_html(
            'Games finished {}, left {}. <a href="{}?q={}">Reports {}, reporters {}</a>',
            stats["games"],
            stats["left"],
            self.address("changelist"),
            report.player_id,
            theirs.count(),
            theirs.values("reporter").distinct().count(),
        )

    @confirmed(
        menu="Dismiss selected reports",
        button="Dismiss",
        warning="The report is closed, and nothing happens to the player.",
        form=PerhapsWhy,
        done="Dismissed",
        permission="intervene",
        remark=_whom,
    )
    def dismiss(self, request: HttpRequest, report: Report, reason: str) -> Said:
        return reports.close(report=report, outcome=Outcome.DISMISSED, note=reason)

    @confirmed(
        menu="Reset the names in selected reports",
        button="Reset the name",
        warning=f"The report is closed. {consequences.NAME_RESET}",
        form=PerhapsWhy,
        done="Name reset",
        permission="sanction",
        remark=_whose_name,
    )
    def reset_name(self, request: HttpRequest, report: Report, reason: str) -> Said:
        change = staff.reset_name(player=report.player, by=staff_member(request))
        return _answer(request, report, change, Outcome.NAME_RESET, reason)

    @confirmed(
        menu="Suspend the players in selected reports",
        button="Suspend the player",
        warning=f"The report is closed. {consequences.SUSPENSION}",
        form=Suspending,
        done="Player suspended",
        permission="sanction",
        remark=_whom_to_suspend,
    )
    def suspend(self, request: HttpRequest, report: Report, **terms: Any) -> Said:
        change = staff.suspend(player=report.player, by=staff_member(request), **terms)
        return _answer(request, report, change, Outcome.SUSPENDED, terms["reason"])

    @confirmed(
        menu="Make the games in selected reports void",
        button="Make the game void",
        warning=f"The report is closed. {consequences.VOIDING}",
        form=Why,
        done="Game made void",
        permission="voiding",
    )
    def make_void(self, request: HttpRequest, report: Report, reason: str) -> Said:
        if report.game_id is None:
            raise Problem("forbidden", "This report names no game.")
        note(request, Game(pk=report.game_id), void_game(game_id=report.game_id, reason=reason))
        return _close(report, Outcome.VOIDED, reason)


def _answer(
    request: HttpRequest, report: Report, change: Change | None, outcome: Outcome, reason: str
) -> Change:
    """The change to the player goes into their own history too."""
    if change:
        words = f"{change.words.removesuffix('.')}{ON_REPORT}{short_id(report)}."
        note(request, report.player, change._replace(words=words))
    return _close(report, outcome, reason)


def _close(report: Report, outcome: Outcome, reason: str) -> Change:
    """The refusal takes the sanction back, so two members of staff cannot each give one."""
    if closed := reports.close(report=report, outcome=outcome, note=reason):
        return closed
    raise Problem("forbidden", "This report is closed already.")

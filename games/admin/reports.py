"""The queue of reports. Each page has its game's replay."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import F, Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from clubs.admin.fields import staff_member
from clubs.admin.history import ON_REPORT, last_to_change
from clubs.admin.marks import marked
from clubs.models import Outcome, Player, Reason, Report, tag_of
from clubs.moderation import reports
from common.admin.actions import confirmed
from common.admin.base import NOTHING, Said, column, note, short_id
from common.admin.filters import FixedFilter
from common.admin.links import link_to, link_to_list
from common.admin.parts import ROWS, Figure, Panel, age, counted, day
from common.history import Change
from common.problems import Problem
from games.admin import consequences, replay
from games.admin.base import ReadOnlyAdmin, game_link
from games.admin.game_parts import can_be_made_void
from games.admin.questions import PerhapsWhy, Suspending, Why
from games.models import Game, Sitter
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
    return f"{report.player} #{tag_of(report.player_id)}"


def _whose_name(report: Report) -> str:
    if report.name in ("", report.player.display_name):
        return _whom(report)
    return f"{_whom(report)}, who has changed it from “{report.name}” since the report."


def _whom_to_suspend(report: Report) -> str:
    return f"{_whom(report)}. {consequences.of_suspending(report.player)}".strip()


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    grants = {
        "view": "See reports",
        "change": "Dismiss reports, and act on them if allowed to change players",
    }
    in_menu = 4
    change_form_template = "admin/clubs/report/change_form.html"
    list_display = ("__str__", "about", "reason", "by", "game", "outcome", "created_at")
    list_filter = (OutcomeFilter, ReasonFilter)
    lookups = ("outcome", "reason", "player", "reporter")
    search_fields = tuple(
        f"{who}__{name}" for who in ("player", "reporter") for name in ("display_name", "username")
    )
    id_fields = ("id", "game_id", "player__id", "reporter__id")
    search_help_text = "A player's name or #tag, or the id of a report, a game or a player."
    # The open ones come first, the oldest at the top.
    ordering = (F("closed_at").desc(nulls_first=True), "created_at")
    actions = ("dismiss", "reset_name", "lock_name", "suspend", "make_void")
    readonly_fields = (
        *("about", "name", "conduct", "reason", "note", "by", "game", "seats"),
        *("created_at", "outcome"),
    )

    about = column("Player", "player", marked, ordering="player__display_name")
    by = column("Reported by", "reporter", marked, ordering="reporter__display_name")
    game = column("Game", "game_id", game_link)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        rows: QuerySet[Report] = super().get_queryset(request)
        # Every page, search and action starts here, so nobody meets a report about themselves.
        return rows.exclude(player=staff_member(request)).select_related("player", "reporter")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (
            *self.readonly_fields,
            *("closed_at", "closed_by", "closing_note") * bool(obj.closed_at),
        )

    get_fields = get_readonly_fields

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        waiting = self.get_queryset(request).filter(outcome=Outcome.OPEN)
        oldest = waiting.order_by("created_at").first()
        detail = f"The oldest has waited {age(oldest.created_at)}." if oldest else ""
        yield counted(
            "Open reports", waiting, self.address("changelist", outcome="open"), "waiting", detail
        )

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        rows = self.get_queryset(request)
        if isinstance(subject, Player):
            yield _panel(
                10, "Reports of them", rows.filter(player=subject), "reporter", player=subject.pk
            )
            yield _panel(
                60, "Reports by them", rows.filter(reporter=subject), "player", reporter=subject.pk
            )
        if isinstance(subject, Game) and (its := rows.filter(game_id=subject.pk)).exists():
            yield _panel(30, "Reports", its, "player", q=subject.pk)

    def has_sanction_permission(self, request: HttpRequest) -> bool:
        changes_players = request.user.has_perm("clubs.change_player")
        return changes_players and self.has_intervene_permission(request)

    def has_voiding_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.change_game") and self.has_intervene_permission(request)

    def buttons(self, request: HttpRequest, obj: Report) -> list[str]:
        if obj.outcome != Outcome.OPEN:
            return []
        in_reach = not obj.player.erased_at and staff.may_manage(staff_member(request), obj.player)
        voidable = any(map(can_be_made_void, Game.objects.filter(pk__in=[obj.game_id])))
        sanctions = ["reset_name", *["lock_name"] * (not obj.player.name_locked), "suspend"]
        return ["dismiss", *sanctions * in_reach, *["make_void"] * voidable]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        games, game_id = self.admin_site.get_model_admin(Game), context["original"].game_id
        if game_id and games.has_view_permission(request):
            context |= replay.replay_context(games.get_queryset(request).get(pk=game_id))
        return super().render_change_form(request, context, *args, **kwargs)

    def seats(self, report: Report) -> str:
        """Where the two sat, since a table may hold two of one name."""
        sat = Sitter.objects.filter(game__in=[report.game_id], latest=True)
        seats = dict(sat.values_list("player", "seat"))
        both = (("The player", report.player_id), ("The reporter", report.reporter_id))
        return (
            " ".join(f"{who} sat {seats[pk].title()}." for who, pk in both if pk in seats)
            or NOTHING
        )

    def closed_by(self, report: Report) -> str:
        return last_to_change(report) or NOTHING

    @admin.display(description="So far")
    def conduct(self, report: Report) -> str:
        stats, theirs = figures.stats_of(report.player), report.player.reports
        return format_html(
            'Games finished {}, left {}. <a href="{}?player={}">Reports {}, reporters {}</a>',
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
        menu="Lock the names in selected reports",
        button="Lock the name",
        warning=f"The report is closed. {consequences.NAME_LOCKED}",
        form=PerhapsWhy,
        done="Name locked",
        permission="sanction",
        remark=_whose_name,
    )
    def lock_name(self, request: HttpRequest, report: Report, reason: str) -> Said:
        change = staff.lock_name(player=report.player, locked=True, by=staff_member(request))
        return _answer(request, report, change, Outcome.NAME_LOCKED, reason)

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


def _panel(place: int, title: str, found: QuerySet[Report], other: str, **query: object) -> Panel:
    rows = [
        (
            day(each.created_at),
            link_to(each, each.get_reason_display()),
            marked(getattr(each, other)),
            each.get_outcome_display(),
        )
        for each in found.order_by("-created_at")[:ROWS]
    ]
    lead = link_to_list(Report, f"{found.count()} in all", **query) if rows else ""
    return Panel(
        place, title, rows, ("When", "For", "By" if other == "reporter" else "Of", "Outcome"), lead
    )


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

"""Players' reports of each other. Those of staff are for other staff, and no key sees them."""

from uuid import UUID

from django.db.models import QuerySet
from rest_framework.serializers import CharField, DateTimeField, UUIDField

from clubs.api.shapes import Player, show_player
from clubs.models import NOTE_LENGTH, Outcome, Reason, Report
from clubs.moderation import reports
from common.api.base import PageQuery
from common.api.fields import Body, Choice, Shape, Text
from common.api.json import show_time
from common.api.openapi import Json, page_of
from common.problems import not_found
from games.features.service.routes.base import ServiceRoute, reading, writing

STATUSES = ("open", "closed")


class ReportsQuery(PageQuery):
    status = Choice(STATUSES, required=False)


class Closing(Body):
    note = Text(max_length=NOTE_LENGTH, default="", allow_blank=True, allow_null=True)


class FiledReport(Shape):
    id = UUIDField()
    player = Player()
    name = CharField(allow_null=True, help_text="The player's at the time. Null once erased.")
    reporter = Player()
    reason = Choice(Reason.values)
    game = UUIDField(allow_null=True)
    note = CharField(allow_null=True)
    created_at = DateTimeField()
    status = Choice(STATUSES)
    outcome = CharField(allow_null=True, help_text="How it was closed, such as `dismissed`.")
    closed_at = DateTimeField(allow_null=True)
    closing_note = CharField(allow_null=True)


def show_report(report: Report) -> Json:
    is_open = report.outcome == Outcome.OPEN
    return {
        "id": str(report.pk),
        "player": show_player(report.player),
        "name": report.name or None,
        "reporter": show_player(report.reporter),
        "reason": report.reason,
        "game": report.game_id and str(report.game_id),
        "note": report.note or None,
        "created_at": show_time(report.created_at),
        "status": "open" if is_open else "closed",
        "outcome": None if is_open else report.outcome,
        "closed_at": report.closed_at and show_time(report.closed_at),
        "closing_note": report.closing_note or None,
    }


def _visible() -> QuerySet[Report]:
    of_players = Report.objects.filter(player__is_staff=False, player__is_superuser=False)
    return of_players.select_related("player", "reporter")


def _find(report_id: UUID) -> Report:
    if report := _visible().filter(pk=report_id).first():
        return report
    raise not_found("report")


class ReportsRoute(ServiceRoute):
    reads = "moderate"

    @reading("list_reports", answer=page_of(FiledReport), parameters=[ReportsQuery])
    def get(self) -> Json:
        """Oldest first."""
        found, status = _visible(), self.query(ReportsQuery).get("status")
        if status:
            found = (found.filter if status == "open" else found.exclude)(outcome=Outcome.OPEN)
        return self.page(found, show_report, order=("created_at", "id"))


class CloseRoute(ServiceRoute):
    writes = "moderate"

    @writing(
        "close_report",
        body=Closing,
        answer=FiledReport,
        again=lambda route, made: show_report(_find(made)),
        example={"note": "Suspended for a week."},
    )
    def post(self, report_id: UUID, body: Json) -> Json:
        """Close the report. One that is closed already stays as it is."""
        report = _find(report_id)
        change = reports.close(report=report, outcome=Outcome.CLOSED, note=body["note"] or "")
        self.note(report, change)
        return show_report(_find(report_id))

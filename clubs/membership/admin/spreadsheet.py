"""A club's members as CSV."""

import csv
import re
from io import StringIO
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from clubs.membership.admin.members import by_last_visit
from clubs.models import Club, tag_of
from common.admin.base import ServiceAdmin, short_id

_HEADINGS = ("Name", "Tag", "Username", "Role", "Joined (UTC)", "Last visit (UTC)", "Id")
# Also after a separator, since in many countries a spreadsheet splits at semicolons.
_FORMULA = re.compile(r"(^|[;,\t\r\n])(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")


def url(pages: ServiceAdmin) -> URLPattern:
    @require_safe
    def members(request: HttpRequest, club_id: UUID) -> HttpResponse:
        if not pages.has_view_permission(request):
            raise PermissionDenied
        return _download(get_object_or_404(Club, pk=club_id))

    view = pages.admin_site.admin_view(members)
    return path("<uuid:club_id>/members.csv", view, name="clubs_club_members")


def _download(club: Club) -> HttpResponse:
    writer = csv.writer(text := StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow(_HEADINGS)
    for member in by_last_visit(club.memberships.select_related("player")):
        player = member.player
        name, username = (_as_text(each) for each in (player.display_name, player.username or ""))
        times = (f"{at:%Y-%m-%d %H:%M}" for at in (member.joined_at, member.last_visit))
        writer.writerow([name, f"#{tag_of(player.pk)}", username, member.role, *times, player.pk])
    # With the mark by which Excel knows UTF-8.
    return HttpResponse(
        text.getvalue().encode("utf-8-sig"),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="members-{short_id(club)}.csv"'},
    )


def _as_text(words: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    return _FORMULA.sub(r"\1'", words)

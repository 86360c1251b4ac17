"""Friends and requests, for staff who look into a complaint or a suspected pact."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from clubs.admin.marks import marked
from clubs.models import Player
from common.admin.base import column
from common.admin.links import link_to_list
from common.admin.parts import ROWS, Panel, day
from games.admin.base import ReadOnlyAdmin
from games.features.friends.models import FriendRequest


@admin.register(FriendRequest)
class FriendRequestAdmin(ReadOnlyAdmin):
    grants = {"view": "See friends and friend requests"}
    list_display = ("__str__", "sender", "receiver", "asked_at", "outcome")
    fields = readonly_fields = ("sender", "receiver", "asked_at", "outcome")
    search_fields = ("player__display_name", "other__display_name")
    id_fields = ("player__id", "other__id")
    search_help_text = "A player's name or id."
    ordering = ("-asked_at",)

    sender = column("From", "player", marked)
    receiver = column("To", "other", marked)

    def get_queryset(self, request: HttpRequest) -> QuerySet[FriendRequest]:
        return FriendRequest.objects.select_related("player", "other")

    def outcome(self, row: FriendRequest) -> str:
        if row.accepted_at:
            return f"Friends since {day(row.accepted_at)}"
        return "Hidden by a block" if row.hidden else "Not answered"

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Player):
            theirs = self.get_queryset(request).filter(player=subject).order_by("-asked_at")
            if rows := [(marked(each.other), self.outcome(each)) for each in theirs[:ROWS]]:
                lead = link_to_list(FriendRequest, "All their requests", q=subject.pk)
                yield Panel(75, "Friends", rows, lead=lead)

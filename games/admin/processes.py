"""Which processes are running."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from common import roll_call
from common.admin.base import GuardedAdmin, nobody
from common.admin.parts import Figure, age
from common.models import PARTS, Process

_WITHOUT = {
    "web": "Nobody can make a move.",
    "worker": "Bots and clocks may stand still.",
    "sweeper": "Bots, clocks, the queue and mail stand still.",
}


@admin.register(Process)
class ProcessAdmin(GuardedAdmin):
    grants = {"view": "See which processes are running"}
    list_display = ("part", "state", "version", "host", "pid", "started_at", "seen_at")
    list_display_links = None
    list_filter = ("part",)
    lookups = ("part__exact",)
    ordering = ("-seen_at",)
    has_add_permission = has_change_permission = has_delete_permission = nobody

    def get_queryset(self, request: HttpRequest) -> QuerySet[Process]:
        return Process.objects.annotate(alive=Q(roll_call.alive()))

    def state(self, process: Any) -> str:
        return "Alive" if process.alive else f"Silent for {age(process.seen_at)}"

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        alive = Process.objects.filter(roll_call.alive()).values_list("part", "version")
        counts = list(alive.annotate(Count("pk")).order_by("version"))
        for part in PARTS:
            own = {version: count for each, version, count in counts if each == part}
            label, address = part.title(), self.address("changelist", part__exact=part)
            if not own:
                yield Figure(label, "Down", address, _WITHOUT[part], "trouble")
                continue
            detail = f"Version {' and '.join(own)}"
            if own.keys() == {roll_call.version()}:
                yield Figure(label, f"{sum(own.values())} alive", address, detail)
            else:
                detail += f", while this page is from {roll_call.version()}"
                yield Figure(label, f"{sum(own.values())} alive", address, detail, "trouble")

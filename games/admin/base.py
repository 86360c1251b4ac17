"""What the pages of games, invites and reports share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from clubs.admin.history import NamedHistory
from clubs.admin.marks import marked
from common.admin.base import ServiceAdmin


class ReadOnlyAdmin(NamedHistory, ServiceAdmin):
    """No form edits these rows. The permission to change them allows only their actions."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_intervene_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    @admin.display(description="Club", ordering="club__name")
    def club_name(self, row: Any) -> str | None:
        return marked(row.club) if row.club else None

"""What the pages of games and invites share."""

from typing import Any

from django.http import HttpRequest

from common.admin.base import ServiceAdmin


class ReadOnlyAdmin(ServiceAdmin):
    """No form edits these rows. The permission to change them allows only their actions."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_intervene_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

"""Permission groups, for superusers alone: whoever edits a group can grant themselves anything."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from clubs.admin.fields import staff_member
from common.admin.base import GuardedAdmin

admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(GuardedAdmin, auth_admin.GroupAdmin):
    actions = None

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return staff_member(request).is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

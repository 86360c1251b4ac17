"""Mail that could not be sent. It is for superusers, who can reach whoever runs the server."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone

from clubs.models import FailedMail
from common.admin.base import GuardedAdmin, nobody, superusers
from common.admin.parts import Figure, age, counted


@admin.register(FailedMail)
class FailedMailAdmin(GuardedAdmin):
    list_display = ("at", "purpose", "cause", "given_up")
    list_display_links = None
    ordering = ("-at",)

    has_module_permission = has_view_permission = superusers
    has_add_permission = has_change_permission = has_delete_permission = nobody

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        if settings.MAIL_IS_ON:
            lately = FailedMail.objects.filter(at__gte=timezone.now() - timedelta(hours=1))
            last = FailedMail.objects.order_by("-at").first()
            detail = f"Last {age(last.at)} ago: {last.cause}" if last else ""
            yield counted(
                "Mail failures in an hour", lately, self.address("changelist"), "trouble", detail
            )

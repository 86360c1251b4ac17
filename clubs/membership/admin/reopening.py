"""The page that reopens an archived club."""

from functools import partial
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from rest_framework.exceptions import APIException

from clubs.admin.fields import PlayerField
from clubs.membership import clubs
from common.admin.base import ServiceAdmin, note, reason
from common.admin.links import page_of
from common.db import write_transaction


class ReopenForm(forms.Form):
    owner = PlayerField(required=False)


def url(pages: ServiceAdmin) -> URLPattern:
    view = pages.admin_site.admin_view(partial(_reopen, pages))
    return path("<uuid:club_id>/reopen/", view, name="clubs_club_reopen")


def _reopen(pages: ServiceAdmin, request: HttpRequest, club_id: UUID) -> HttpResponse:
    if not pages.has_change_permission(request):
        raise PermissionDenied
    club = get_object_or_404(pages.get_queryset(request), pk=club_id)
    form = ReopenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        owner = form.cleaned_data["owner"]
        try:
            with write_transaction():
                clubs.reopen_club(club_id=club_id, owner=owner)
                note(request, club, f"Reopened for player {owner.pk}." if owner else "Reopened.")
        except APIException as refusal:
            form.add_error(None, reason(refusal))
        else:
            messages.success(request, f"{club} is open again, with a new join code.")
            return HttpResponseRedirect(page_of(club))
    context = pages.page_context(request, "Reopen", original=club, form=form)
    return TemplateResponse(request, "admin/clubs/club/reopen.html", context)

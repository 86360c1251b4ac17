"""Keys, for superusers alone: a key can do much of what staff do."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from clubs.admin.fields import NameField
from common.admin.actions import confirmed
from common.admin.base import Said, column, superusers
from games.admin.base import ReadOnlyAdmin
from games.features.service import keys
from games.features.service.models import SCOPES, Key


class KeyForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField(help_text="What it does is in the staff history under this name.")
    scopes = forms.MultipleChoiceField(
        choices=[(scope, f"{scope}: {words}") for scope, words in SCOPES.items()],
        initial=["read"],
        widget=forms.CheckboxSelectMultiple,
    )


@admin.register(Key)
class KeyAdmin(ReadOnlyAdmin):
    form = KeyForm
    list_display = ("name", "allows", "state", "created_at")
    actions = ("revoke",)

    has_module_permission = has_view_permission = superusers
    has_add_permission = has_intervene_permission = superusers

    allows = column("Scopes", "scopes", ", ".join)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_readonly_fields(request, obj) or ("name", "scopes")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ("allows", "state", "created_at", "activity") if obj else ()

    def buttons(self, request: HttpRequest, obj: Key) -> list[str]:
        return [] if obj.revoked_at else ["revoke"]

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterator[Said]:
        key, form.instance.secret = keys.add(**form.cleaned_data)
        form.instance.pk = key.pk
        yield f"Added, for {', '.join(key.scopes)}."

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> Any:
        """The secret is on this page alone. A message would put it in a cookie or the session."""
        context = self.page_context(request, "New key", original=obj)
        return TemplateResponse(request, "admin/service/key/added.html", context)

    def state(self, key: Key) -> str:
        return f"Revoked on {key.revoked_at:%Y-%m-%d}" if key.revoked_at else "Live"

    def activity(self, key: Key) -> str:
        address = reverse("admin:clubs_staffaction_changelist")
        return format_html(
            '<a href="{}?{}">What it has done</a>', address, urlencode({"key_name": key.name})
        )

    @confirmed(
        menu="Revoke selected keys",
        button="Revoke",
        warning="This cannot be undone. The key stops working at once, and its streams close. "
        "Players keep the tokens that it gave them.",
        done="Revoked",
        permission="intervene",
    )
    def revoke(self, request: HttpRequest, key: Key) -> Said:
        return keys.revoke(key)

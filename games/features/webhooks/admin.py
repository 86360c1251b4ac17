"""Webhooks and their messages, for superusers alone: a webhook hears of every game on the site."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from clubs.admin.fields import staff_member
from clubs.admin.history import NamedHistory
from common.admin.actions import confirmed
from common.admin.base import Said, ServiceAdmin, column, link_to, reason, superusers
from common.admin.filters import FixedFilter
from common.problems import Problem
from games.admin.base import ReadOnlyAdmin
from games.features.webhooks import operating
from games.features.webhooks.models import Message, Webhook
from games.hooks import PUBLISHED

TIME = "%Y-%m-%d %H:%M:%S"


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    url = forms.CharField(label="URL", widget=forms.TextInput({"class": "vLargeTextField"}))
    types = forms.MultipleChoiceField(
        choices=[(kind, kind) for kind in PUBLISHED],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to get them all, with any that a later version adds.",
    )

    def clean_url(self) -> str:
        try:
            return operating.checked_url(self.cleaned_data["url"])
        except Problem as refusal:
            raise forms.ValidationError(reason(refusal)) from None


@admin.register(Webhook)
class WebhookAdmin(NamedHistory, ServiceAdmin):
    form = WebhookForm
    list_display = ("__str__", "receiver", "state", "takes", "messages")
    actions = ("switch_off", "switch_on", "rotate")
    readonly_fields = ("state", "secret", "old_secret", "messages", "created_at", "id")

    has_module_permission = has_view_permission = has_add_permission = superusers
    has_change_permission = has_delete_permission = superusers

    receiver = column("URL", "shown_url")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        due = Message.objects.filter(webhook=OuterRef("pk"), due_at__isnull=False)
        count = due.values("webhook").annotate(count=Count("pk")).values("count")
        return Webhook.objects.annotate(waiting=Subquery(count))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ("url", "types", *(self.readonly_fields if obj else ()))

    def buttons(self, request: HttpRequest, obj: Webhook) -> list[str]:
        return ["switch_off" if obj.on_since else "switch_on", "rotate"]

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterator[str]:
        if form.instance._state.adding:
            form.instance.pk = operating.add(**form.cleaned_data).pk
            yield "Added."
        elif form.changed_data:
            operating.edit(form.instance, **form.cleaned_data)
            changed = ("URL" if name == "url" else name for name in form.changed_data)
            yield f"Changed its {' and '.join(changed)}."

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> Any:
        """On to its own page, which has the secret."""
        request.POST = request.POST.copy()  # type: ignore[assignment]
        request.POST.update({"_continue": "1"})
        return super().response_add(request, obj, post_url_continue)

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        operating.remove(obj)

    def state(self, webhook: Webhook) -> str:
        if webhook.on_since and webhook.is_resting:
            return f"On, resting until {webhook.rests_until:{TIME}} as its receiver is busy"
        return "On" if webhook.on_since else "Off"

    def old_secret(self, webhook: Webhook) -> str:
        until = max(webhook.still_signing().values(), default=None)
        return f"It also signs until {until:{TIME}}." if until else "None is in use."

    @admin.display(description="Types")
    def takes(self, webhook: Webhook) -> str:
        return ", ".join(webhook.types) or "All"

    def messages(self, webhook: Any) -> str:
        address = reverse("admin:webhooks_message_changelist", query={"webhook": webhook.pk})
        return format_html('<a href="{}">{} waiting</a>', address, webhook.waiting or 0)

    @confirmed(
        menu="Switch selected webhooks off",
        button="Switch off",
        warning="It never hears of what happens while it is off. Its waiting messages are kept.",
        done="Switched off",
    )
    def switch_off(self, request: HttpRequest, webhook: Webhook) -> Said:
        operating.switch_off(webhook)
        return "Switched off." if webhook.on_since else None

    @confirmed(
        menu="Switch selected webhooks on",
        button="Switch on",
        warning="Its waiting messages are sent, and it hears of what happens from now on.",
        done="Switched on",
    )
    def switch_on(self, request: HttpRequest, webhook: Webhook) -> Said:
        operating.switch_on(webhook)
        return "Switched on." if webhook.is_resting or not webhook.on_since else None

    @confirmed(
        menu="Rotate the secrets of selected webhooks",
        button="Rotate the secret",
        warning=f"It gets a new secret, shown on its page. For {operating.OVERLAP_HOURS} hours "
        "the old one signs each message too, so give the receiver the new one in that time.",
        done="Rotated the secret",
    )
    def rotate(self, request: HttpRequest, webhook: Webhook) -> Said:
        operating.rotate(webhook)
        return "Rotated the secret."


class StateFilter(FixedFilter):
    title = parameter_name = "state"
    options = {
        "waiting": ("Waiting", Q(due_at__isnull=False)),
        "delivered": ("Delivered", Q(delivered_at__isnull=False)),
        "given_up": ("Given up", Q(due_at=None, delivered_at=None)),
    }


class TypeFilter(FixedFilter):
    title = parameter_name = "type"
    options = {kind: (kind, Q(type=kind)) for kind in PUBLISHED}


@admin.register(Message)
class MessageAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "type", "to", "state", "last_attempt", "created_at")
    list_filter = (StateFilter, TypeFilter)
    lookups = ("state", "type", "webhook")
    search_fields = ("type",)
    id_fields = ("id", "webhook__id")
    search_help_text = "The id of a message or a webhook, or one in the body, such as a game's."
    ordering = ("-created_at",)
    actions = ("send_again",)
    fields = readonly_fields = (
        *("type", "to", "state", "body", "every_attempt"),
        *("created_at", "next_attempt", "delivered_at", "id"),
    )

    has_module_permission = has_view_permission = has_intervene_permission = superusers

    to = column("To", "webhook", link_to)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        rows = Message.objects.select_related("webhook").prefetch_related("attempts")
        # Staff learn nothing of a report about themselves.
        for report_id in staff_member(request).reports.values_list("pk", flat=True):
            rows = rows.exclude(type="report.created", body__contains=str(report_id))
        return rows

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Only ids are looked for in bodies. Searching them all as names are would be slow."""
        found, _ = super().get_search_results(request, queryset, search_term)
        if re.fullmatch("[0-9a-f-]{8,36}", term := search_term.strip().lower()):
            found |= queryset.filter(body__contains=term)
        return found, False

    def buttons(self, request: HttpRequest, obj: Message) -> list[str]:
        return ["send_again"]

    def state(self, message: Message) -> str:
        return "Waiting" if message.due_at else "Delivered" if message.delivered_at else "Given up"

    def next_attempt(self, message: Message) -> str | None:
        if message.due_at and not message.webhook.on_since:
            return "Once its webhook is switched on"
        if message.due_at is None:
            return None
        return f"{max(message.due_at, message.webhook.rests_until or message.due_at):{TIME}}"

    def last_attempt(self, message: Message) -> str | None:
        attempts = list(message.attempts.all())
        return str(attempts[-1]) if attempts else None

    @admin.display(description="Attempts")
    def every_attempt(self, message: Message) -> str:
        lines = ((f"{a.at:{TIME}}", a, a.millis) for a in message.attempts.all())
        return format_html_join("", "<div>{}: {} ({} ms)</div>", lines) or "None yet"

    @confirmed(
        menu="Send selected messages again",
        button="Send again",
        warning="It goes out now, with the same webhook-id and body, and is retried if it fails.",
        done="Queued again",
        permission="intervene",
    )
    def send_again(self, request: HttpRequest, message: Message) -> Said:
        operating.send_again(message)
        return "Queued again."

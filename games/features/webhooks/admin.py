"""Webhooks and their messages, for superusers alone: a webhook hears of every game on the site."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html_join

from clubs.admin.fields import staff_member
from clubs.admin.history import NamedHistory
from common.admin.actions import confirmed
from common.admin.base import NOTHING, Said, ServiceAdmin, column, reason, superusers
from common.admin.filters import FixedFilter
from common.admin.links import link_to, link_to_list
from common.admin.parts import Figure, age, counted
from common.problems import Problem
from games.admin.base import ReadOnlyAdmin
from games.features.webhooks import operating
from games.features.webhooks.models import FAILING, GIVEN_UP, Attempt, Message, Webhook
from games.hooks import PUBLISHED

TIME = "%Y-%m-%d %H:%M:%S"
#: The states of a message that has not arrived.
_OWED = {"waiting": "waiting", "failing": "failing", "given_up": "given up"}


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
    list_display = ("__str__", "receiver", "state", "takes", "messages", "last_error")
    actions = ("switch_off", "switch_on", "rotate")
    readonly_fields = (
        "state",
        "secret",
        "old_secret",
        "messages",
        "last_error",
        "created_at",
        "id",
    )

    has_module_permission = has_view_permission = has_add_permission = superusers
    has_change_permission = has_delete_permission = superusers

    receiver = column("URL", "shown_url")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        its = Message.objects.filter(webhook=OuterRef("pk")).values("webhook")
        counts = {
            state: Subquery(its.filter(kept).annotate(count=Count("pk")).values("count"))
            for state, (_, kept) in StateFilter.options.items()
            if state in _OWED
        }
        return Webhook.objects.annotate(**counts)

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        if gone := Webhook.objects.exclude(gone_at=None).count():
            why = "The receiver answered 410."
            yield Figure(
                "Webhooks switched off", str(gone), self.address("changelist"), why, "trouble"
            )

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
        if webhook.gone_at:
            return f"Off since {webhook.gone_at:{TIME}}, when its receiver answered 410 (Gone)"
        return "On" if webhook.on_since else "Off, by staff"

    def old_secret(self, webhook: Webhook) -> str:
        until = max(webhook.still_signing().values(), default=None)
        return f"It also signs until {until:{TIME}}." if until else "None is in use."

    @admin.display(description="Types")
    def takes(self, webhook: Webhook) -> str:
        return ", ".join(webhook.types) or "All"

    def messages(self, webhook: Webhook) -> str:
        links = (
            [link_to_list(Message, f"{count or 0} {words}", webhook=webhook.pk, state=state)]
            for state, words in _OWED.items()
            if (count := getattr(webhook, state)) or state == "waiting"
        )
        return format_html_join(", ", "{}", links)

    def last_error(self, webhook: Webhook) -> str:
        """Of a message that is still owed."""
        owed = Attempt.objects.filter(message__in=webhook.message_set.filter(GIVEN_UP | FAILING))
        return f"{last}, {age(last.at)} ago" if (last := owed.last()) else NOTHING

    @confirmed(
        menu="Switch selected webhooks off",
        button="Switch off",
        warning="It never hears of what happens while it is off. Its waiting messages are kept.",
        done="Switched off",
    )
    def switch_off(self, request: HttpRequest, webhook: Webhook) -> Said:
        if not webhook.on_since:
            return None
        operating.switch_off(webhook)
        return "Switched off."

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
        "failing": ("Failing", FAILING),
        "given_up": ("Given up", GIVEN_UP),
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
    actions = ("send_again", "discard")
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
        return ["send_again", *["discard"] * (not (obj.due_at or obj.delivered_at))]

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        if Webhook.objects.exists():
            for state, details in (
                ("failing", "They will be tried again."),
                ("given_up", "Send them again, or discard them."),
            ):
                rows = self.get_queryset(request).filter(StateFilter.options[state][1])
                label, address = (
                    f"Webhook messages {_OWED[state]}",
                    self.address("changelist", state=state),
                )
                yield counted(label, rows, address, "trouble", details)

    def state(self, message: Message) -> str:
        return "Waiting" if message.due_at else "Delivered" if message.delivered_at else "Given up"

    def next_attempt(self, message: Message) -> str:
        if message.due_at and not message.webhook.on_since:
            return "Once its webhook is switched on"
        if message.due_at is None:
            return NOTHING
        return f"{max(message.due_at, message.webhook.rests_until or message.due_at):{TIME}}"

    def last_attempt(self, message: Message) -> str:
        attempts = list(message.attempts.all())
        return str(attempts[-1]) if attempts else NOTHING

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

    @confirmed(
        menu="Discard selected messages that were given up",
        button="Discard",
        warning="This cannot be undone. Its webhook will never get it.",
        done="Discarded",
        permission="intervene",
    )
    def discard(self, request: HttpRequest, message: Message) -> Said:
        operating.discard(message)
        return "Discarded."

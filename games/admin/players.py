from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html_join
from rest_framework.exceptions import APIException

from clubs.admin.fields import staff_member
from clubs.admin.marks import marked, shut, tagged
from clubs.models import GUESTS, Player, not_suspended, tag_of
from common.admin.base import NOTHING, Said, note, reason
from common.admin.charts import Chart
from common.admin.filters import FixedFilter
from common.admin.links import page_of
from common.admin.parts import day
from common.db import write_transaction
from common.history import Change
from games.admin.player_actions import PlayerActions
from games.admin.player_forms import AccessForm, NewPlayerForm, PlayerForm
from games.admin.trends import by_day
from games.people import days, staff

_ABOUT = ("tag", "account", "suspension", "clubs", "created_at", "last_visit", "id", "attached")
_WAYS_IN = ("username", "password_set", "email", "linked", "external_id", "devices")
_NO_PASSWORD = "The player chooses their own password, through a reset link that you issue next."
_ACCESS = ("is_staff", "is_superuser", "groups")


class AccountFilter(FixedFilter):
    title = parameter_name = "account"
    options = {
        "registered": ("Registered", ~GUESTS & Q(erased_at=None)),
        "guest": ("Guest", GUESTS),
        "staff": ("Staff", Q(is_staff=True)),
        "suspended": ("Suspended", ~not_suspended()),
        "deactivated": ("Deactivated", Q(is_active=False, erased_at=None)),
        "erased": ("Erased", ~Q(erased_at=None)),
    }


class PlayedFilter(FixedFilter):
    """Those who sat at a game that was opened on one of the days in the first page's chart."""

    title = parameter_name = "played"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        today, self.options = timezone.now().date(), {}
        for ago in range(days.SHOWN + 1):
            each = today - timedelta(days=ago)
            if ago < 2 or str(each) == self.value():
                self.options[str(each)] = day(each), Q(pk__in=days.sitters(each).values("player"))
        return super().lookups(request, model_admin)


@admin.register(Player)
class PlayerAdmin(PlayerActions):
    grants = {
        "view": "See players",
        "add": "Add players",
        "change": "Rename, suspend, deactivate and sign out players, and issue reset links",
        "delete": "Erase players",
    }
    in_menu = 2
    change_form_template = "admin/clubs/player/change_form.html"
    list_display = ("name", "username", "account", "last_visit", "created_at")
    list_filter = (AccountFilter, PlayedFilter)
    lookups = ("account", "played", "created_at__gte", "created_at__lt")
    search_fields = ("display_name", "username", "email", "external_id", "identities__subject")
    id_fields = ("id",)
    search_help_text = "A player's name, #tag, username, email, identity, external id or id."
    ordering = ("-created_at",)

    def get_urls(self) -> list[URLPattern]:
        reset = self.admin_site.admin_view(self.reset_link)
        own = path("<uuid:player_id>/password/", reset, name="clubs_player_password")
        return [own, *super().get_urls()]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **more: Any
    ) -> Any:
        editing = AccessForm if obj and _appoints(request, obj) else PlayerForm
        return super().get_form(
            request, obj, change, form=editing if obj else NewPlayerForm, **more
        )

    def get_fieldsets(self, request: HttpRequest, obj: Player | None = None) -> Any:
        if obj is None:
            return [(None, {"fields": ("username", "display_name"), "description": _NO_PASSWORD})]
        about = ("display_name", *_ABOUT)
        fieldsets: Any = [(None, {"fields": about}), ("Ways in", {"fields": _WAYS_IN})]
        if obj.is_staff or _appoints(request, obj):
            fieldsets.append(("Access to this site", {"fields": _ACCESS}))
        return fieldsets

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> Any:
        if obj is None:
            return ()
        shown = (*_ABOUT, *_WAYS_IN)
        return shown if _appoints(request, obj) else (*shown, *_ACCESS)

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        allowed = super().has_change_permission(request)
        return allowed and (obj is None or _in_reach(request, obj))

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("clubs.delete_player")

    def buttons(self, request: HttpRequest, obj: Player) -> list[str]:
        if not _in_reach(request, obj):
            return []
        if obj == request.user:
            return ["sign_out"]
        more = (
            ["drop_other_ways_in"]
            if obj.username and (obj.email or obj.identities.exists())
            else []
        )
        return [
            "lift_suspension" if obj.suspended else "suspend",
            *("reset_name", "unlock_name" if obj.name_locked else "lock_name"),
            *("sign_out", *more, "deactivate" if obj.is_active else "reactivate", "erase"),
        ]

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterator[Said]:
        player, asked, by = form.instance, form.cleaned_data, staff_member(request)
        if player._state.adding:
            added = staff.add_player(username=asked["username"], display_name=asked["display_name"])
            player.pk, player.display_name = added.pk, added.display_name
            yield "Added."
            return
        if "display_name" in form.changed_data:
            yield staff.rename(player=player, display_name=asked["display_name"], by=by)
        if set(_ACCESS) & set(form.changed_data):
            before = _access(*(form.initial[name] for name in _ACCESS))
            is_staff, superuser, groups = (asked[name] for name in _ACCESS)
            staff.grant(player=player, staff=is_staff, superuser=superuser, groups=groups, by=by)
            held = _access(is_staff, superuser, groups)
            yield (
                Change(f"Access set to: {held}.", f"It was: {before}.") if held != before else None
            )

    def response_add(self, request: HttpRequest, obj: Player, *more: Any, **named: Any) -> Any:
        answer = super().response_add(request, obj, *more, **named)
        if not self.has_change_permission(request, obj) or "_popup" in request.POST:
            return answer
        return HttpResponseRedirect(self.address("password", obj.pk))

    def reset_link(self, request: HttpRequest, player_id: UUID) -> HttpResponse:
        player = get_object_or_404(Player, pk=player_id)
        if not self.has_change_permission(request, player):
            raise PermissionDenied
        if player == request.user:
            return HttpResponseRedirect(reverse("admin:password_change"))
        context = self.page_context(request, "Reset link", original=player)
        try:
            staff.check_resettable(player)
            if request.method == "POST":
                with write_transaction():
                    code = staff.issue_reset_link(player=player, by=staff_member(request))
                    note(request, player, "Reset link issued.")
                site = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
                context["link"] = f"{site}/#/reset?code={code}"
        except APIException as refusal:
            messages.error(request, f"No reset link can be issued. {reason(refusal)}")
            return HttpResponseRedirect(page_of(player))
        return TemplateResponse(request, "admin/clubs/player/password.html", context)

    @admin.display(ordering="display_name")
    def name(self, player: Player) -> str:
        return tagged(player, player)

    def tag(self, player: Player) -> str:
        return f"#{tag_of(player.pk)}"

    @admin.display(ordering=Coalesce("seen_at", "created_at"))
    def last_visit(self, player: Player) -> str:
        return day(player.seen_at or player.created_at)

    @admin.display(description="Metadata")
    def attached(self, player: Player) -> str:
        return NOTHING if player.metadata == "{}" else player.metadata

    @admin.display(description="Password")
    def password_set(self, player: Player) -> str:
        return "Set" if player.has_usable_password() else NOTHING

    def trends(self, request: HttpRequest) -> Iterator[Chart]:
        yield by_day("Players", "players", lambda each: self.address("changelist", played=each))
        yield by_day(
            "Sign-ups", "sign_ups", lambda each: self.address("changelist", **days.bounds(each))
        )

    def account(self, player: Player) -> str:
        if player.erased_at:
            return "Erased"
        kind = "Guest" if player.guest else "Registered"
        if player.is_staff:
            kind = "Superuser" if player.is_superuser else "Staff"
        return ", ".join(filter(None, [kind, shut(player), "name locked" * player.name_locked]))

    def suspension(self, player: Player) -> str:
        if not player.suspended:
            return NOTHING
        until = player.suspended_until
        how_long = f"Until {until:%Y-%m-%d %H:%M}" if until else "Until it is lifted"
        return f"{how_long}: {player.suspension_reason}"

    @admin.display(description="Identities")
    def linked(self, player: Player) -> str:
        theirs = player.identities.order_by("created_at").values_list("subject", "issuer")
        return format_html_join(", ", "{} at {}", theirs) or NOTHING

    @admin.display(description="Devices signed in")
    def devices(self, player: Player) -> int:
        return player.tokens.unexpired().count()

    def clubs(self, player: Player) -> str:
        places = [(each.club, each.role) for each in player.memberships.select_related("club")]
        places += [(each.club, "banned") for each in player.bans.select_related("club")]
        links = ((marked(club), role) for club, role in places)
        return format_html_join(", ", "{} ({})", links) or NOTHING


def _access(staff: bool, superuser: bool, groups: Iterable[object]) -> str:
    return (
        ", ".join(["staff"] * staff + ["superuser"] * superuser + sorted(map(str, groups)))
        or "none"
    )


def _in_reach(request: HttpRequest, player: Player) -> bool:
    return not player.erased_at and staff.may_manage(staff_member(request), player)


def _appoints(request: HttpRequest, player: Player) -> bool:
    return staff_member(request).is_superuser and player.username is not None

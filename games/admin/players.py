from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from rest_framework.exceptions import APIException

from clubs.admin.fields import staff_member
from clubs.admin.history import NamedHistory
from clubs.admin.marks import marked, shut
from clubs.models import GUESTS, Player, not_suspended
from common.admin.actions import confirmed
from common.admin.base import Said, ServiceAdmin, note, page_of, reason, short_id
from common.admin.filters import FixedFilter
from common.db import write_transaction
from games.admin import consequences
from games.admin.player_forms import AccessForm, NewPlayerForm, PlayerForm
from games.admin.questions import Suspending
from games.people import staff
from games.play import figures
from games.play.access import games_of

_ABOUT = (
    "username",
    "email",
    "id",
    "external_id",
    "account",
    "suspension",
    "created_at",
    "linked",
    "devices",
    "metadata",
)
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


@admin.register(Player)
class PlayerAdmin(NamedHistory, ServiceAdmin):
    grants = {
        "view": "See players",
        "add": "Add players",
        "change": "Rename, suspend, deactivate and sign out players, and issue reset links",
        "delete": "Erase players",
    }
    change_form_template = "admin/clubs/player/change_form.html"
    list_display = ("name", "username", "short_id", "account", "is_active", "created_at")
    list_filter = (AccountFilter,)
    lookups = ("account",)
    search_fields = ("display_name", "username", "email", "external_id")
    id_fields = ("id",)
    search_help_text = "A player's name, username, email or id."
    ordering = ("-created_at",)
    actions = (
        *("suspend", "lift_suspension", "reset_name", "lock_name", "unlock_name"),
        *("deactivate", "reactivate", "sign_out", "drop_other_ways_in", "erase"),
    )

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
        fieldsets: Any = [(None, {"fields": about}), ("Play", {"fields": ("clubs", "games")})]
        if obj.is_staff or _appoints(request, obj):
            fieldsets.append(("Access to this site", {"fields": _ACCESS}))
        return fieldsets

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> Any:
        if obj is None:
            return ()
        shown = (*_ABOUT, "clubs", "games")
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
            is_staff, superuser, groups = (asked[name] for name in _ACCESS)
            staff.grant(player=player, staff=is_staff, superuser=superuser, groups=groups, by=by)
            held = ["staff"] * is_staff + ["superuser"] * superuser + [*map(str, groups)]
            yield f"Access set to: {', '.join(held) or 'none'}."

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
        return str(player)

    @admin.display(description="Id")
    def short_id(self, player: Player) -> str:
        return short_id(player)

    def account(self, player: Player) -> str:
        if player.erased_at:
            return "Erased"
        kind = "Guest" if player.guest else "Registered"
        if player.is_staff:
            kind = "Superuser" if player.is_superuser else "Staff"
        return ", ".join(filter(None, [kind, shut(player), "name locked" * player.name_locked]))

    def suspension(self, player: Player) -> str | None:
        if not player.suspended:
            return None
        until = player.suspended_until
        how_long = f"Until {until:%Y-%m-%d %H:%M}" if until else "Until it is lifted"
        return f"{how_long}: {player.suspension_reason}"

    @admin.display(description="Identities")
    def linked(self, player: Player) -> str:
        theirs = player.identities.order_by("created_at").values_list("subject", "issuer")
        return format_html_join(", ", "{} at {}", theirs) or "None"

    @admin.display(description="Devices signed in")
    def devices(self, player: Player) -> int:
        return player.tokens.count()

    def clubs(self, player: Player) -> str:
        places = [(each.club, each.role) for each in player.memberships.select_related("club")]
        places += [(each.club, "banned") for each in player.bans.select_related("club")]
        links = ((marked(club), role) for club, role in places)
        return format_html_join(", ", "{} ({})", links) or "None"

    def games(self, player: Player) -> str:
        stats = figures.stats_of(player)
        return format_html(
            '<a href="{}?q={}">Sat at {}</a>, finished {}, won {}, left {}',
            reverse("admin:games_game_changelist"),
            player.pk,
            games_of(player).count(),
            stats["games"],
            stats["wins"],
            stats["left"],
        )

    @confirmed(
        menu="Suspend selected players",
        button="Suspend",
        warning=consequences.SUSPENSION,
        remark=consequences.of_suspending,
        form=Suspending,
        done="Suspended",
    )
    def suspend(self, request: HttpRequest, player: Player, **terms: Any) -> Said:
        return staff.suspend(player=player, by=staff_member(request), **terms)

    @confirmed(
        menu="Lift selected players' suspensions",
        button="Lift the suspension",
        warning="They can play again at once. They do not get back the seats that they lost.",
        done="Suspension lifted",
    )
    def lift_suspension(self, request: HttpRequest, player: Player) -> Said:
        return staff.lift_suspension(player=player, by=staff_member(request))

    @confirmed(
        menu="Reset selected players' names",
        button="Reset the name",
        warning=consequences.NAME_RESET,
        done="Name reset",
    )
    def reset_name(self, request: HttpRequest, player: Player) -> Said:
        return staff.reset_name(player=player, by=staff_member(request))

    @confirmed(
        menu="Lock selected players' names",
        button="Lock the name",
        warning="They keep their present name, and cannot change it until it is unlocked.",
        done="Name locked",
    )
    def lock_name(self, request: HttpRequest, player: Player) -> Said:
        return staff.lock_name(player=player, locked=True, by=staff_member(request))

    @confirmed(
        menu="Unlock selected players' names",
        button="Unlock the name",
        warning="They can choose their own name again.",
        done="Name unlocked",
    )
    def unlock_name(self, request: HttpRequest, player: Player) -> Said:
        return staff.lock_name(player=player, locked=False, by=staff_member(request))

    @confirmed(
        menu="Deactivate selected players",
        button="Deactivate",
        warning=consequences.DEACTIVATION,
        remark=consequences.of_deactivating,
        done="Deactivated",
    )
    def deactivate(self, request: HttpRequest, player: Player) -> Said:
        return staff.set_active(player=player, active=False, by=staff_member(request))

    @confirmed(
        menu="Reactivate selected players",
        button="Reactivate",
        warning="They can sign in again, and the devices that were signed in work again.",
        done="Reactivated",
    )
    def reactivate(self, request: HttpRequest, player: Player) -> Said:
        return staff.set_active(player=player, active=True, by=staff_member(request))

    @confirmed(
        menu="Sign selected players out everywhere",
        button="Sign out everywhere",
        warning="Every device has to sign in again, and they leave the queue. They keep their "
        "seats. A guest has no other way in, and so loses the account for good.",
        remark=consequences.of_signing_out,
        done="Signed out everywhere",
    )
    def sign_out(self, request: HttpRequest, player: Player) -> Said:
        return staff.sign_out(player=player, by=staff_member(request))

    @confirmed(
        menu="Remove selected players' emails and identities",
        button="Remove email and identities",
        warning="Only their password signs in from then on, and any code or reset link stops "
        "working. Their devices stay signed in. For an account that was taken over, issue a reset "
        "link instead.",
        done="Email and identities removed",
    )
    def drop_other_ways_in(self, request: HttpRequest, player: Player) -> Said:
        return staff.drop_other_ways_in(player=player, by=staff_member(request))

    @confirmed(
        menu="Erase selected players",
        button="Erase",
        warning="This cannot be undone. They leave their clubs, the queue and their unfinished "
        "games, and a game with nobody else in it ends. Their name, password, email and identities "
        "are erased. Their games and the open reports of them are kept, without the name. A "
        "suspension or a ban passes to any account that brings back one of their ways in.",
        done="Erased",
        permission="erase",
        remark=consequences.of_erasing,
    )
    def erase(self, request: HttpRequest, player: Player) -> Said:
        return staff.erase(player=player, by=staff_member(request))


def _in_reach(request: HttpRequest, player: Player) -> bool:
    return not player.erased_at and staff.may_manage(staff_member(request), player)


def _appoints(request: HttpRequest, player: Player) -> bool:
    return staff_member(request).is_superuser and player.username is not None

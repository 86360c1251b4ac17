"""What staff can do to a player. Each asks first."""

from typing import Any

from django.http import HttpRequest

from clubs.admin.fields import staff_member
from clubs.admin.history import NamedHistory
from clubs.models import Player
from common.admin.actions import confirmed
from common.admin.base import Said, ServiceAdmin
from games.admin import consequences
from games.admin.questions import Suspending
from games.people import staff


class PlayerActions(NamedHistory, ServiceAdmin):
    actions = (
        *("suspend", "lift_suspension", "reset_name", "lock_name", "unlock_name"),
        *("deactivate", "reactivate", "sign_out", "drop_other_ways_in", "erase"),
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
        warning=consequences.NAME_LOCKED,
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

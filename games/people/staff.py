"""What the site's staff may do to a player's account. `by` is the one who does it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.contrib.sessions.models import Session
from django.utils import timezone

from clubs.accounts import accounts, recovery
from clubs.models import Player
from common.db import write_transaction
from common.problems import Problem
from games.engine.policy import POLICIES
from games.people.accounts import delete_account
from games.play.access import games_of, is_sealed


def may_manage(by: Player, player: Player) -> bool:
    """Or a manager could reset a superuser's password, and become them."""
    return by.is_superuser or not (player.is_staff or player.is_superuser)


def add_player(*, username: str, display_name: str) -> Player:
    """With no password, which the player chooses through a reset link."""
    with write_transaction():
        player = Player(display_name=username)
        accounts.give_username(player, username, make_password(None), display_name)
        accounts.count_new("registered")
    return player


def rename(*, player: Player, display_name: str, by: Player) -> None:
    with _managing(player, by) as player:
        accounts.rename(player=player, display_name=display_name)


def set_active(*, player: Player, active: bool, by: Player) -> None:
    """Tokens are kept, though useless meanwhile, as a guest has no other way back in."""
    with _managing(player, by) as player:
        _not_oneself(player, by, "activate or deactivate")
        player.is_active = active
        player.save(update_fields=["is_active"])
        if not active:
            _end_admin_sessions(player)


def sign_out(*, player: Player, by: Player) -> None:
    with _managing(player, by) as player:
        accounts.log_out_everywhere(player=player)
        _end_admin_sessions(player)


def issue_reset_link(*, player: Player, by: Player) -> str:
    """The code with which the player chooses a password."""
    with _managing(player, by) as player:
        check_resettable(player)
        return recovery.issue_link(player)


def check_resettable(player: Player) -> None:
    _require_password(player)
    if not player.is_active:
        raise Problem("forbidden", "The account is deactivated. Reactivate it first.")
    if why := _hidden_cards(player):
        detail = f"{why}, and whoever holds the link could sign in and see this player's cards."
        raise Problem("game_not_over", detail)


def guard_link(player: Player) -> None:
    """Asked again as the link is used, since staff may have kept it until a game began."""
    if why := _hidden_cards(player):
        detail = f"{why}. Staff have seen this link, so it works only once no card is hidden."
        raise Problem("game_not_over", detail)


def drop_other_ways_in(*, player: Player, by: Player) -> None:
    """For an account that was taken over, since a new password leaves what the thief added."""
    with _managing(player, by) as player:
        _require_password(player)
        recovery.drop_other_ways_in(player)


def erase(*, player: Player, by: Player) -> None:
    with _managing(player, by) as player:
        _not_oneself(player, by, "erase")
        delete_account(player=player)


def grant(
    *, player: Player, staff: bool, superuser: bool, groups: Iterable[Group], by: Player
) -> None:
    with _managing(player, by) as player:
        if not by.is_superuser:
            raise Problem("forbidden", "Only a superuser decides who is staff.")
        if player.guest:
            raise Problem("forbidden", "A guest cannot sign in here. They must register first.")
        _require_password(player)
        if not (staff and superuser):
            _not_oneself(player, by, "take access away from")
        player.is_staff, player.is_superuser = staff, superuser
        player.save(update_fields=["is_staff", "is_superuser"])
        player.groups.set(groups)


@contextmanager
def _managing(player: Player, by: Player) -> Iterator[Player]:
    # Checked under the lock, so that a promotion cannot slip in between.
    with write_transaction():
        locked = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        if locked.erased_at:
            raise Problem("forbidden", "This account has been erased.")
        if not may_manage(by, locked):
            raise Problem("forbidden", "Only a superuser changes a staff account.", "staff_account")
        yield locked


def _hidden_cards(player: Player) -> str | None:
    """Where the account holds cards that staff may not see, or soon will."""
    # Even a game that they left, since its events still show them the hand that a bot now holds.
    if game := games_of(player).filter(ended_at=None).first():
        return f"{game} is {'still in play' if game.status == 'active' else 'waiting to start'}"
    longest_seal = max(policy.wait_on_a_shared_deal for policy in POLICIES.values())
    recent = timezone.now() - timedelta(milliseconds=longest_seal)
    for game in games_of(player).filter(created_at__gt=recent).only("labels"):
        if is_sealed(game):
            return f"{game} is a board of a tournament that has not closed"
    return None


def _require_password(player: Player) -> None:
    if player.username is None:
        who = "A guest" if player.guest else "An account that came from an identity"
        raise Problem("forbidden", f"{who} has no username, and so no password.")


def _not_oneself(player: Player, by: Player, verb: str) -> None:
    """So the site always keeps a superuser who can sign in."""
    if player == by:
        raise Problem("forbidden", f"You cannot {verb} your own account.")


def _end_admin_sessions(player: Player) -> None:
    # Sessions are not indexed by user, but only staff have any.
    for session in (
        Session.objects.filter(expire_date__gt=timezone.now()) if player.is_staff else ()
    ):
        if session.get_decoded().get(SESSION_KEY) == str(player.pk):
            session.delete()

"""What the site's staff, or a key, may do to a player's account. `by` is the one who does it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.contrib.sessions.models import Session
from django.utils import timezone

from clubs.accounts import accounts, recovery
from clubs.models import Player, tag_of
from clubs.moderation import names, sanctions
from common.db import write_transaction
from common.history import Change, Program, because
from common.problems import Problem, invalid
from games.engine.policy import POLICIES
from games.people.accounts import delete_account
from games.play.access import games_of, is_sealed

Actor = Player | Program


def may_manage(by: Actor, player: Player) -> bool:
    """Or a manager could reset a superuser's password, and become them."""
    return by.is_superuser or not (player.is_staff or player.is_superuser)


def add_player(*, username: str, display_name: str) -> Player:
    """With no password, which the player chooses through a reset link."""
    with write_transaction():
        player = Player()
        accounts.give_username(player, username, make_password(None), display_name)
        accounts.count_new("registered")
    return player


def rename(*, player: Player, display_name: str, by: Actor) -> Change | None:
    """A lock does not stop it."""
    with managing(player, by) as player:
        if display_name != player.display_name:
            names.check_player_name(display_name, is_staff=player.is_staff)
        return _set_name(player, display_name, "Renamed.")


def reset_name(*, player: Player, by: Actor) -> Change | None:
    """To "Player" and their tag, and locked."""
    with managing(player, by) as player:
        renamed = _set_name(player, f"Player {tag_of(player.pk)}", "Name reset.")
        locked = lock_name(player=player, locked=True, by=by)
        return renamed._replace(words="Name reset and locked.") if renamed else locked


def _set_name(player: Player, name: str, words: str) -> Change | None:
    if name == player.display_name:
        return None
    Player.objects.filter(pk=player.pk).update(display_name=name)
    return Change(words, f"From “{player.display_name}” to “{name}”.")


def lock_name(*, player: Player, locked: bool, by: Actor) -> Change | None:
    with managing(player, by) as player:
        if locked == player.name_locked:
            return None
        Player.objects.filter(pk=player.pk).update(name_locked=locked)
        return Change("Name locked." if locked else "Name unlocked.")


def suspend(*, player: Player, reason: str, until: datetime | None, by: Actor) -> Change | None:
    if until and until <= timezone.now():
        raise invalid("until", "That time has already passed.", "time_passed")
    with managing(player, by) as player:
        _not_oneself(player, by, "suspend")
        if not sanctions.suspend(player, reason=reason, until=until):
            return None
        how_long = f"until {until.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if until else "with no end"
        return Change(f"Suspended {how_long}.", because(reason))


def lift_suspension(*, player: Player, by: Actor) -> Change | None:
    with managing(player, by) as player:
        if not player.suspended:
            return None
        sanctions.lift(player)
        return Change("Suspension lifted.")


def set_active(*, player: Player, active: bool, by: Player) -> Change | None:
    """Tokens are kept, though useless meanwhile, as a guest has no other way back in."""
    with managing(player, by) as player:
        _not_oneself(player, by, "activate or deactivate")
        if active == player.is_active:
            return None
        player.is_active = active
        player.save(update_fields=["is_active"])
        if not active:
            _end_admin_sessions(player)
        return Change("Reactivated." if active else "Deactivated.")


def sign_out(*, player: Player, by: Player) -> Change:
    with managing(player, by) as player:
        accounts.log_out_everywhere(player=player)
        _end_admin_sessions(player)
        return Change("Signed out everywhere.")


def issue_reset_link(*, player: Player, by: Player) -> str:
    """The code with which the player chooses a password."""
    with managing(player, by) as player:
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


def drop_other_ways_in(*, player: Player, by: Player) -> Change | None:
    """For an account that was taken over, since a new password leaves what the thief added."""
    with managing(player, by) as player:
        _require_password(player)
        if not (player.email or player.identities.exists() or player.mail_codes.exists()):
            return None
        recovery.drop_other_ways_in(player)
        return Change("Email and identities removed.")


def erase(*, player: Player, by: Actor) -> Change:
    with managing(player, by) as player:
        _not_oneself(player, by, "erase")
        delete_account(player=player)
        return Change("Erased.")


def grant(
    *, player: Player, staff: bool, superuser: bool, groups: Iterable[Group], by: Player
) -> None:
    with managing(player, by) as player:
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
        if staff:  # or a key could go on acting as them
            player.tokens.exclude(expires_at=None).delete()


@contextmanager
def managing(player: Player, by: Actor) -> Iterator[Player]:
    # Checked under the lock, so that a promotion cannot slip in between.
    with write_transaction():
        locked = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        if locked.erased_at:
            raise Problem("not_found", "This account has been erased.", "no_such", what="player")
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


def _not_oneself(player: Player, by: Actor, verb: str) -> None:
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

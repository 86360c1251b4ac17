"""Clubs and their members.

`by` is the member who asks, or None for the site's staff, who need no role but obey the same rules.
A member's changes go into the club's history here. The admin records those of staff.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils import timezone

from clubs import signals
from clubs.accounts.accounts import hold, lock_player
from clubs.models import Ban, Club, ClubChange, Membership, Player, Role
from clubs.moderation import names
from common import codes, limits
from common.db import write_transaction
from common.problems import Problem, not_found

# Ten characters make 49 bits.
CODE_LENGTH = 10


def membership_of(player: Player, club_id: UUID, *, role: str = Role.MEMBER) -> Membership:
    """The player's place in the club: 404 if they have none, 403 if it is below `role`."""
    found = player.memberships.current().select_related("club").filter(club=club_id).first()
    if found is None:
        raise not_found("club")
    if not found.at_least(role):
        raise Problem(
            "forbidden",
            f"That takes the role of {role} in this club.",
            "needs_role",
            role=str(role),
        )
    return found


def is_member(player_id: UUID, club_id: UUID | None) -> bool:
    members = Membership.objects.current()
    return club_id is not None and members.filter(club=club_id, player=player_id).exists()


def found_club(*, founder: Player, name: str) -> Membership:
    with write_transaction():
        owner = found_club_for(owner=founder, name=name, club_id=uuid4())
        _record(owner.club_id, founder, f"Founded as “{name}”.")
        return owner


def found_club_for(*, owner: Player, name: str, club_id: UUID) -> Membership:
    with write_transaction():
        names.check_title(name)
        _make_room(owner)
        club = Club.objects.create(id=club_id, name=name, join_code=codes.new_code(CODE_LENGTH))
        return Membership.objects.create(club=club, player=owner, role=Role.OWNER)


def join_club(*, player: Player, code: str) -> Membership:
    club = Club.objects.filter(join_code=codes.as_stored(code), archived_at=None).first()
    if club is None:
        raise Problem("not_found", "No club has that code.", "no_such", what="club")
    return add_member(club_id=club.pk, player=player, by=player)


def add_member(*, club_id: UUID, player: Player, by: Player | None = None) -> Membership:
    with write_transaction():
        if not is_member(player.pk, club_id):
            _make_room(player)
        with _changing(club_id, by=None) as club:
            if club.bans.filter(player=player).exists():
                who = "You are" if by == player else "This player is"
                raise Problem("forbidden", f"{who} banned from the club.", "banned")
            member, is_new = Membership.objects.get_or_create(club=club, player=player)
            if is_new:
                _record(club_id, by, "Joined with the code.")
            return member


def rename_club(*, club_id: UUID, name: str, by: Player | None) -> None:
    with _changing(club_id, by=by) as club:
        if name != club.name:
            names.check_title(name)
            _record(club_id, by, f"Renamed to “{name}”.")
        club.name = name
        club.save(update_fields=["name"])


def renew_join_code(*, club_id: UUID, by: Player | None) -> None:
    with _changing(club_id, by=by) as club:
        club.join_code = codes.new_code(CODE_LENGTH)
        club.save(update_fields=["join_code"])
        _record(club_id, by, "Given a new join code.")


def change_role(*, club_id: UUID, player_id: UUID, role: str, by: Player | None) -> Membership:
    with _changing(club_id, by=by, role=Role.OWNER) as club:
        member = _member(club, player_id)
        if role != Role.OWNER:
            _keep_an_owner(member)
        if role != member.role:
            _record(club_id, by, f"Made player {player_id} {role}.")
        member.role = role
        member.save(update_fields=["role"])
        return member


def remove_member(*, club_id: UUID, player_id: UUID, by: Player | None, ban: bool = False) -> None:
    """Leave, or remove somebody. An admin removes plain members, and an owner anyone."""
    leaving = by is not None and by.pk == player_id
    role = Role.MEMBER if leaving else Role.ADMIN
    if by:  # checked again below, but a stranger must not get as far as locking anyone's games
        membership_of(by, club_id, role=role)
    with _going(club_id, player_id), _changing(club_id, by=by, role=role) as club:
        member = _member(club, player_id)
        if leaving and ban:
            raise Problem(
                "forbidden", "You can leave a club, but not ban yourself from it.", "yourself"
            )
        if by and not leaving and member.at_least(Role.ADMIN):
            membership_of(by, club_id, role=Role.OWNER)
        if club.memberships.exclude(pk=member.pk).exists():
            _keep_an_owner(member)
        if ban:
            Ban.objects.get_or_create(club=club, player_id=player_id)
        removal = f"{'Banned' if ban else 'Removed'} player {player_id}."
        _record(club_id, by, "Left." if leaving else removal)
        _drop(club, member)


def lift_ban(*, club_id: UUID, player_id: UUID, by: Player | None) -> None:
    with _changing(club_id, by=by) as club:
        if not club.bans.filter(player=player_id).delete()[0]:
            raise not_found("ban")
        _record(club_id, by, f"Lifted the ban on player {player_id}.")


def archive_club(*, club_id: UUID) -> None:
    with write_transaction():
        Club.objects.filter(pk=club_id, archived_at=None).update(archived_at=timezone.now())


def reopen_club(*, club_id: UUID, owner: Player | None) -> None:
    """Open an archived club, with a new join code. One with no members left needs an `owner`."""
    with write_transaction():
        if owner:
            lock_player(owner)
        archived = Club.objects.filter(pk=club_id).exclude(archived_at=None)
        if not archived.update(archived_at=None, join_code=codes.new_code(CODE_LENGTH)):
            raise Problem("forbidden", "The club is open.")
        if owner:
            add_member(club_id=club_id, player=owner)
            change_role(club_id=club_id, player_id=owner.pk, role=Role.OWNER, by=None)
        elif not Membership.objects.filter(club=club_id).exists():
            raise Problem("last_owner", "The club has no members. Choose an owner.")


def leave_all_clubs(*, player: Player) -> None:
    """For an account that is being deleted: even a last owner goes, and is succeeded."""
    with write_transaction():
        clubs = Club.objects.filter(pk__in=player.memberships.values("club"))
        for club in clubs.order_by("pk").select_for_update(no_key=True):
            for member in club.memberships.filter(player=player):
                _record_effect(club.pk, f"Removed player {player.pk}, whose account was erased.")
                _drop(club, member)


def lift_bans_of_erased(bans: QuerySet[Ban]) -> None:
    for ban in bans:
        _record_effect(ban.club_id, f"Lifted the ban on player {ban.player_id}, who was erased.")
        ban.delete()


def pass_ban_on(ban: Ban, heir: Player) -> Ban:
    """To an account of the same person. A deleted one hands it over, so there is one to lift."""
    with _going(ban.club_id, heir.pk):
        club = Club.objects.select_for_update(no_key=True).get(pk=ban.club_id)
        inherited, is_new = club.bans.get_or_create(player=heir)
        if is_new:
            _record_effect(
                club.pk, f"Passed the ban on player {ban.player_id} to player {heir.pk}."
            )
        for member in club.memberships.filter(player=heir):
            _drop(club, member)
        club.bans.filter(pk=ban.pk, player__erased_at__isnull=False).delete()
        return inherited


@contextmanager
def _changing(club_id: UUID, *, by: Player | None, role: str = Role.ADMIN) -> Iterator[Club]:
    # The lock comes before the role check, so two owners cannot each demote the other.
    with write_transaction():
        clubs = Club.objects.select_for_update(no_key=True)
        club = clubs.filter(pk=club_id, archived_at=None).first()
        if club is None:
            raise not_found("club")
        if by:
            membership_of(by, club_id, role=role)
        yield club


@contextmanager
def _going(club_id: UUID, player_id: UUID) -> Iterator[None]:
    """What the receivers do is rolled back if the removal is then refused."""
    with write_transaction():
        if (player := hold(player_id)) and is_member(player_id, club_id):
            signals.leaving_club.send(Club, player=player, club_id=club_id)
        yield


def _drop(club: Club, member: Membership) -> None:
    member.delete()
    eldest = club.memberships.order_by("joined_at", "pk").first()
    if eldest is None:
        if club.archived_at is None:
            _record_effect(club.pk, "Archived, as no member was left.")
        archive_club(club_id=club.pk)
    elif not club.memberships.filter(role=Role.OWNER).exists():
        eldest.role = Role.OWNER
        eldest.save(update_fields=["role"])
        _record_effect(club.pk, f"Made player {eldest.player_id} owner, as the earliest to join.")


def _record(club_id: UUID, by: Player | None, words: str) -> None:
    if by:
        ClubChange.objects.create(club_id=club_id, by=by, words=words)


def _record_effect(club_id: UUID, words: str) -> None:
    """What nobody asked for, but the rules bring about."""
    ClubChange.objects.create(club_id=club_id, words=words)


def _member(club: Club, player_id: UUID) -> Membership:
    member = club.memberships.select_related("player").filter(player=player_id).first()
    if member is None:
        raise not_found("member")
    return member


def _keep_an_owner(member: Membership) -> None:
    owners = member.club.memberships.filter(role=Role.OWNER)
    if member.role == Role.OWNER and owners.count() == 1:
        raise Problem("last_owner", "This is the club's last owner. Make somebody else one first.")


def _make_room(player: Player) -> None:
    lock_player(player)
    limits.CLUBS.check(player.memberships.current().count)

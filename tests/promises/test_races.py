"""However two requests interleave, the result is that of one coming wholly before the other."""

import pytest
from django.conf import settings

from clubs.membership import clubs
from clubs.models import Membership, Role
from games.lobby import invites
from games.lobby.models import Invite
from games.models import Game
from tests.promises.racing import Person
from tests.support.play import game_id
from tests.support.quick import state_of

pytestmark = pytest.mark.django_db(transaction=True)


class Pair:
    """A host and a guest in one club, and the host's waiting table."""

    def __init__(self, nobody):
        self.host, self.guest = Person(nobody), Person(nobody)
        self.club_id = clubs.found_club(founder=self.host.player, name="Pair").club_id
        clubs.add_member(club_id=self.club_id, player=self.guest.player)
        self.game = self.host.open_table(self.club_id, mode="duo")

    def member(self, person):
        return f"/clubs/{self.club_id}/members/{person.id}"

    def make_guest_an_owner(self):
        Membership.objects.filter(player=self.guest.player).update(role=Role.OWNER)

    def aftermath(self):
        """The statuses of the invites and the game, and what became of North."""
        state = state_of(self.game)
        north = state.people.get("north")
        statuses = Invite.objects.filter(game=game_id(self.game)).values_list("status", flat=True)
        seat = "empty" if north is None else "left" if north.until_seq else "seated"
        return " ".join([*statuses, state.status, seat])


class Offer(Pair):
    """The host has invited the guest."""

    def __init__(self, nobody):
        super().__init__(nobody)
        made = invites.invite(
            game_id=game_id(self.game), host=self.host.player, player_id=self.guest.player.pk
        )
        self.invite = f"/invites/{made.pk}"
        self.accept = self.guest.will("POST", f"{self.invite}/accept")


@pytest.fixture
def accept_against(race, nobody):
    def run(rival, **options):
        def prepare():
            offer = Offer(nobody)
            return offer.accept, rival(offer), offer.aftermath

        return race(prepare, **options)

    return run


SEATED = "accepted active seated"


def test_accept_against_accept(accept_against):
    assert accept_against(lambda offer: offer.accept, alike=True) == {(200, 200, SEATED)}


def test_accept_against_cancel(accept_against):
    assert accept_against(lambda offer: offer.host.will("POST", f"{offer.invite}/cancel")) == {
        (200, "invite_closed", SEATED),
        ("invite_closed", 200, "cancelled waiting empty"),
    }


def test_accept_against_expiry(accept_against, clock):
    def expire():
        clock.advance(seconds=settings.INVITE_SECONDS)
        invites.expire_lapsed()

    assert accept_against(lambda offer: expire) == {
        (200, None, SEATED),
        ("invite_expired", None, "expired waiting empty"),
    }


def test_accept_against_the_host_leaving(accept_against):
    assert accept_against(lambda offer: offer.host.will("POST", f"{offer.game}/leave")) == {
        (200, 200, SEATED),
        ("invite_closed", 200, "cancelled abandoned empty"),
    }


def test_accept_against_removal_from_the_club(accept_against):
    assert accept_against(lambda offer: offer.host.will("DELETE", offer.member(offer.guest))) == {
        (200, 204, SEATED),
        ("not_a_member", 204, "cancelled waiting empty"),
    }


def test_accept_against_the_host_deleting_their_account(accept_against):
    assert accept_against(lambda offer: offer.host.will("DELETE", "/me")) == {
        (200, 204, SEATED),
        ("invite_closed", 204, "cancelled abandoned empty"),
    }


def test_accept_against_the_guest_deleting_their_account(accept_against):
    assert accept_against(lambda offer: offer.guest.will("DELETE", "/me")) == {
        (200, 204, "accepted active left"),
        ("not_authenticated", 204, "declined waiting empty"),
    }


def test_an_invite_against_its_guest_the_only_owner_deleting_their_account(race, nobody):
    def prepare():
        pair = Pair(nobody)
        pair.make_guest_an_owner()
        Membership.objects.filter(player=pair.host.player).update(role=Role.MEMBER)
        invite = pair.host.will("POST", f"{pair.game}/invites", {"player": pair.guest.id})
        return invite, pair.guest.will("DELETE", "/me"), pair.aftermath

    assert race(prepare) == {
        (201, 204, "declined waiting empty"),
        ("not_a_member", 204, "waiting empty"),
    }


def test_two_invites_for_one_seat(race, nobody):
    def prepare():
        pair = Pair(nobody)
        invite = pair.host.will("POST", f"{pair.game}/invites", {"player": pair.guest.id})
        return invite, invite, pair.aftermath

    assert race(prepare, alike=True) == {
        (201, "seat_held", "pending waiting empty"),
        ("seat_held", 201, "pending waiting empty"),
    }


def test_two_owners_demoting_each_other(race, nobody):
    def prepare():
        pair = Pair(nobody)
        pair.make_guest_an_owner()
        roles = Membership.objects.filter(club=pair.club_id).order_by("pk")
        return (
            pair.host.will("PATCH", pair.member(pair.guest), {"role": "member"}),
            pair.guest.will("PATCH", pair.member(pair.host), {"role": "member"}),
            lambda: tuple(roles.values_list("role", flat=True)),
        )

    assert race(prepare) == {
        (200, "forbidden", ("owner", "member")),
        ("forbidden", 200, ("member", "owner")),
    }


def test_two_creates_with_one_key(race, nobody):
    def prepare():
        ada, ids = Person(nobody), set()

        def create():
            answer = ada.caller.send("POST", "/games", headers={"Idempotency-Key": "once"})
            ids.add(answer.json().get("id"))
            return answer

        return create, create, lambda: (len(ids), Game.objects.filter(creator=ada.player).count())

    assert race(prepare, alike=True) == {(201, 201, (1, 1))}


def test_two_clubs_with_one_key(race, nobody):
    def prepare():
        ada = Person(nobody)
        found = ada.will("POST", "/clubs", {"name": "Friday"}, headers={"Idempotency-Key": "once"})
        return found, found, ada.player.memberships.count

    assert race(prepare, alike=True) == {(201, 201, 1)}


def test_a_create_against_deleting_the_account(race, nobody):
    def prepare():
        ada = Person(nobody)
        statuses = Game.objects.filter(creator=ada.player).values_list("status", flat=True)
        return ada.will("POST", "/games"), ada.will("DELETE", "/me"), lambda: tuple(statuses)

    assert race(prepare) == {(201, 204, ("abandoned",)), ("not_authenticated", 204, ())}

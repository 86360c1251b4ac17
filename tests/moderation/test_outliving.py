"""Deleting an account sheds no sanction."""

from datetime import timedelta
from itertools import count

import pytest
from django.core.management import call_command

from clubs.models import Trace
from common.api.json import show_time
from tests.api.world import PASSWORD, everything_stored, register
from tests.support.mailbox import shared_mailbox
from tests.support.operator import suspend, user
from tests.support.outbox import send_due


@pytest.fixture
def by(nobody, operator, provider, settings):
    """For each way in, what makes a new account that brings the same one."""
    mailbox, numbers = shared_mailbox(), count()
    mailbox.receive_from(settings)

    def email():
        player = register(nobody, f"eve{next(numbers)}")
        player.post("/me/email", email="Heir@example.com", password=PASSWORD)
        send_due()
        player.post("/auth/email/confirm", code=mailbox.code("heir@example.com"))
        return player

    def identity():
        return nobody.signed_in(nobody.post("/auth/oidc", id_token=provider.token("eve-sub")))

    return {"email": email, "identity": identity, "external id": lambda: user(operator, "Eve")}


WAYS = pytest.mark.parametrize("way", ["email", "identity", "external id"])


def ban(owner, club, player):
    owner.delete(f"/clubs/{club['id']}/members/{player.id}?ban=true")


def joining(player, club):
    return player.reason("POST", "/clubs/join", {"code": club["join_code"]})


@WAYS
def test_a_suspension_passes_to_each_new_account_until_it_is_lifted(operator, by, way):
    eve = by[way]()
    suspend(operator, eve)

    for _ in range(2):
        eve.delete("/me")
        stored = str(everything_stored()).lower()
        assert [each for each in ("heir@", "eve-sub", "user-eve") if each in stored] == []
        eve = by[way]()
        assert eve.reason("GET", "/me") == (401, "suspended")

    operator.delete(f"/service/players/{eve.id}/suspension")
    eve.delete("/me")
    assert by[way]().get("/me")
    assert not Trace.objects.exists()


@WAYS
def test_a_ban_passes_on_too(ada, club, by, way):
    eve = by[way]()
    eve.post("/clubs/join", code=club["join_code"])
    ban(ada, club, eve)
    refused = joining(eve, club)

    eve.delete("/me")
    heir = by[way]()

    assert joining(heir, club) == refused
    assert refused[0] in (403, 404)
    assert [each["player"]["id"] for each in ada.all_of(f"/clubs/{club['id']}/bans")] == [heir.id]
    ada.delete(f"/clubs/{club['id']}/bans/{heir.id}")
    assert heir.post("/clubs/join", code=club["join_code"])["id"] == club["id"]


def test_a_way_in_that_was_dropped_after_the_ban_still_carries_it(ada, club, by):
    eve = by["email"]()
    eve.post("/clubs/join", code=club["join_code"])
    ban(ada, club, eve)

    eve.post("/me/email", email="heir2@example.com", password=PASSWORD)
    send_due()
    eve.post("/auth/email/confirm", code=shared_mailbox().code("heir2@example.com"))
    send_due()
    shared_mailbox().take("heir@example.com")  # the notice of the change

    assert joining(by["email"](), club) == joining(eve, club)


def test_a_member_who_brings_a_banned_identity_leaves_the_club(ada, club, by, provider, nobody):
    eve, heir = by["identity"](), register(nobody, "heir")
    for each in (eve, heir):
        each.post("/clubs/join", code=club["join_code"])
    game, code = ada.table(club=club["id"])
    heir.post(f"/tables/{code}/join", seat="north")
    ban(ada, club, eve)
    eve.delete("/me")

    heir.post("/me/identities", id_token=provider.token("eve-sub"), password=PASSWORD)

    assert heir.all_of("/clubs") == []
    assert ada.get(game)["seats"]["north"]["player"] is None


def test_nothing_is_kept_once_a_suspension_has_ended(operator, by, clock):
    eve = by["external id"]()
    suspend(operator, eve, until=show_time(clock.moment + timedelta(days=1)))
    eve.delete("/me")
    assert Trace.objects.count() == 1

    clock.advance(days=1)
    call_command("prune")

    assert not Trace.objects.exists()
    assert by["external id"]().get("/me")


def test_an_open_report_stays_open_without_the_name(operator, ada, bo):
    ada.post("/reports", player=bo.id, reason="name")

    bo.delete("/me")

    [report] = operator.all_of("/service/reports", status="open")
    assert (report["name"], report["player"]["display_name"]) == (None, None)

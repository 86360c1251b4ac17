"""Invites and rematches."""

from datetime import timedelta
from uuid import uuid4

import pytest

from common.api.json import show_time
from games.engine.rules import Rules
from tests.api.world import everything_stored

FORBIDDEN, NOT_A_MEMBER = (403, "forbidden"), (422, "not_a_member")
CLOSED_BY = {"accept": "accepted", "decline": "declined", "cancel": "cancelled"}


@pytest.fixture
def game(clock, ada, club):
    return ada.duo(club, rules={"jokers": True})


@pytest.fixture
def invite(ada, bo, game):
    return "/invites/" + ada.post(f"{game}/invites", player=bo.id)["id"]


@pytest.fixture
def answerer(ada, bo):
    return {"accept": bo, "decline": bo, "cancel": ada}


def test_an_invite_says_what_is_on_offer(ada, bo, club, game, clock):
    invite = ada.post(f"{game}/invites", player=bo.id)

    assert invite == {
        "id": invite["id"],
        "game": ada.get(game)["id"],
        "club": {"id": club["id"], "name": club["name"]},
        "host": {"id": ada.id, "display_name": "Ada", "tag": ada.player["tag"]},
        "player": {"id": bo.id, "display_name": "Bo", "tag": bo.player["tag"]},
        "rules": vars(Rules(jokers=True)),
        "seat": "north",
        "turn_seconds": 30,
        "status": "pending",
        "expires_at": show_time(clock.moment + timedelta(minutes=5)),
    }
    assert ada.all_of("/invites") == bo.all_of("/invites") == [invite]
    assert ada.get(game)["invite"] == bo.get(f"/invites/{invite['id']}") == invite


def test_only_another_member_can_be_invited(ada, outsider, game):
    assert ada.refusal("POST", f"{game}/invites", {"player": ada.id}) == (400, "invalid")
    for stranger in (outsider.id, str(uuid4())):
        assert ada.refusal("POST", f"{game}/invites", {"player": stranger}) == NOT_A_MEMBER


def test_only_the_host_of_a_waiting_table_invites(ada, bo, cy, club):
    dealt, solo, body = ada.duo(club, bo), ada.solo(club=club["id"]), {"player": cy.id}

    assert bo.refusal("POST", f"{dealt}/invites", body) == FORBIDDEN
    assert ada.refusal("POST", f"{dealt}/invites", body) == (409, "wrong_phase")
    assert ada.refusal("POST", f"{solo}/invites", body) == (409, "wrong_phase")
    ada.post(f"{solo}/leave")
    assert ada.refusal("POST", f"{solo}/invites", body) == (409, "game_over")


def test_an_open_invite_holds_the_seat(ada, bo, cy, game, invite):
    for player in (bo, cy):
        assert ada.refusal("POST", f"{game}/invites", {"player": player.id}) == (409, "seat_held")


def test_accepting_seats_the_partner_and_deals(bo, game, invite):
    view = bo.post(f"{invite}/accept")

    assert view == bo.get(game)
    assert (view["status"], view["hand_number"], view["invite"]) == ("active", 1, None)
    assert (view["you"]["seat"], view["seats"]["north"]["player"]["id"]) == ("north", bo.id)


def test_each_side_has_its_own_answers(ada, bo, invite):
    for caller, verb in [(ada, "accept"), (ada, "decline"), (bo, "cancel")]:
        assert caller.refusal("POST", f"{invite}/{verb}") == FORBIDDEN


@pytest.mark.parametrize("first", CLOSED_BY)
def test_the_first_answer_stands_and_may_be_repeated(ada, invite, answerer, clock, first):
    answer = answerer[first].post(f"{invite}/{first}")
    clock.advance(minutes=6)
    before = everything_stored()

    assert ada.get(invite)["status"] == CLOSED_BY[first]
    assert answerer[first].post(f"{invite}/{first}") == answer
    for other in CLOSED_BY.keys() - {first}:
        assert answerer[other].refusal("POST", f"{invite}/{other}") == (409, "invite_closed")
    assert everything_stored() == before


def test_an_invite_expires_on_time_with_no_task_run(ada, game, invite, answerer, clock):
    clock.advance(seconds=299.999)
    assert ada.get(invite)["status"] == "pending"

    clock.advance(seconds=0.001)

    assert ada.get(invite)["status"] == "expired"
    assert ada.get(game)["invite"] is None
    assert ada.all_of("/invites", status="pending") == []
    for verb, caller in answerer.items():
        assert caller.refusal("POST", f"{invite}/{verb}") == (409, "invite_expired")


def test_the_setting_says_how_long_the_seat_is_held(ada, bo, game, clock, settings):
    settings.INVITE_SECONDS = 2

    invite = ada.post(f"{game}/invites", player=bo.id)

    assert invite["expires_at"] == show_time(clock.moment + timedelta(seconds=2))


def test_the_host_invites_again_and_the_list_keeps_every_outcome(ada, bo, club, game, clock):
    def invite(table=game):
        clock.advance(seconds=1)
        return "/invites/" + ada.post(f"{table}/invites", player=bo.id)["id"]

    bo.post(f"{invite()}/decline")
    ada.post(f"{invite()}/cancel")
    invite()
    clock.advance(minutes=5)
    bo.post(f"{invite()}/accept")
    invite(ada.duo(club))

    def statuses(**query):
        return [row["status"] for row in bo.all_of("/invites", limit=2, **query)]

    assert statuses() == ["pending", "accepted", "expired", "cancelled", "declined"]
    assert all(statuses(status=status) == [status] for status in statuses())
    assert statuses(status="expired,pending") == ["pending", "expired"]


def test_the_host_leaving_cancels_the_invite(ada, bo, game, invite):
    assert ada.post(f"{game}/leave")["status"] == "abandoned"

    assert bo.get(invite)["status"] == "cancelled"
    assert bo.refusal("POST", f"{invite}/accept") == (409, "invite_closed")


@pytest.mark.parametrize("removed", ["ada", "bo"])
def test_both_must_still_be_members(request, ada, bo, cy, club, invite, removed):
    members = f"/clubs/{club['id']}/members"
    ada.patch(f"{members}/{cy.id}", role="owner")
    cy.delete(f"{members}/{request.getfixturevalue(removed).id}")
    before = everything_stored()

    assert bo.refusal("POST", f"{invite}/accept") == NOT_A_MEMBER
    assert everything_stored() == before


def test_a_rematch_is_a_new_game_with_the_same_settings(ada, club):
    game = ada.solo(club=club["id"], turn_seconds=9, rules={"deuces": True, "target_score": 200})
    assert ada.refusal("POST", f"{game}/rematch") == (409, "game_not_over")
    old = ada.post(f"{game}/leave")

    new = ada.post(f"{game}/rematch")

    assert (new["status"], new["invite"]) == ("active", None)
    assert new["id"] != old["id"]
    for name in ("mode", "club", "bot_level", "pace", "turn_seconds", "rules"):
        assert new[name] == old[name]


@pytest.fixture
def ended(ada, bo, club):
    game = ada.duo(club, bo)
    for player in (ada, bo):
        player.post(f"{game}/leave")
    return game


def test_either_partner_hosts_a_duo_rematch_and_the_other_is_invited(ada, bo, ended):
    for host, partner in [(ada, bo), (bo, ada)]:
        view = host.post(f"{ended}/rematch")

        assert (view["status"], view["you"]["seat"]) == ("waiting", "south")
        assert host.get(f"/games/{view['id']}/replay") == view | {"hands": None}
        assert partner.post(f"/invites/{view['invite']['id']}/accept")["id"] == view["id"]
        for player in (host, partner):
            player.post(f"/games/{view['id']}/leave")


def test_a_rematch_honours_an_idempotency_key(ada, ended):
    key = {"Idempotency-Key": "again"}

    first, second = (ada.send("POST", f"{ended}/rematch", headers=key).json() for _ in range(2))

    assert first == second
    assert ada.refusal("POST", "/games", headers=key) == (422, "idempotency_key_reused")


def test_a_rematch_without_the_partner_opens_no_table(ada, bo, club, ended):
    bo.delete(f"/clubs/{club['id']}/members/{bo.id}")
    before = everything_stored()

    for player in (ada, bo):
        assert player.refusal("POST", f"{ended}/rematch") == NOT_A_MEMBER
    assert everything_stored() == before

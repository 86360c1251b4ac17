"""One rematch for everyone."""

import pytest

from games.play import tables
from games.repair.audit import audit_game
from tests.support.play import game_id


def ended(game):
    tables.end_game(game_id=game_id(game))
    return game


@pytest.fixture
def old(ada, bo, cy):
    """A table in play, with Ada at South, Bo at North and Cy at West."""
    game, code = ada.table(rules={"nil_pass": 1})
    bo.post(f"/tables/{code}/join"), cy.post(f"/tables/{code}/join")
    ada.post(f"{game}/start")
    return game


def test_everyone_keeps_their_seat_and_it_starts_when_all_have_sat(ada, bo, cy, old):
    first = bo.post(f"{ended(old)}/rematch")

    assert (first["host"]["id"], first["you"]["seat"], bool(first["code"])) == (
        bo.id,
        "north",
        True,
    )
    assert {(each["seat"], each["player"]["id"]) for each in first["invites"]} == {
        ("south", ada.id),
        ("west", cy.id),
    }
    assert (ada.get(old)["rematch"], first["rules"]) == (first["id"], ada.get(old)["rules"])
    assert bo.post(f"{old}/rematch") == first
    assert ada.post(f"{old}/rematch")["status"] == "waiting"
    view = cy.post(f"/invites/{cy.all_of('/invites')[0]['id']}/accept")

    assert (view["id"], view["status"], view["you"]["seat"]) == (first["id"], "active", "west")
    assert ada.post(f"{old}/rematch")["you"]["seat"] == "south"
    assert audit_game(game_id(f"/{first['id']}")).ok


def test_it_is_for_those_who_finished_and_waits_with_nobody_to_invite(ada, bo, cy, old):
    cy.post(f"{old}/leave")
    bo.put(f"/me/blocks/{ada.id}")
    ended(old)

    for left_out in (ada, cy):
        assert left_out.refusal("POST", f"{old}/rematch") == (403, "forbidden")
    view = bo.post(f"{old}/rematch")

    assert (view["status"], view["invites"]) == ("waiting", [])
    assert cy.post(f"/tables/{view['code']}/join")["status"] == "waiting"


def test_one_whom_another_blocks_cannot_take_the_blocker_s_place(ada, bo, cy, old):
    ended(old)
    ada.put(f"/me/blocks/{bo.id}")

    view = cy.post(f"{old}/rematch")

    assert [each["player"]["id"] for each in view["invites"]] == [ada.id]
    assert bo.refusal("POST", f"{old}/rematch") == (403, "forbidden")
    assert bo.refusal("POST", f"/tables/{view['code']}/join") == (403, "forbidden")
    assert ada.post(f"/invites/{view['invites'][0]['id']}/accept")["status"] == "active"


def test_a_block_after_the_invites_withdraws_that_of_the_blocked(ada, bo, cy, old):
    view = cy.post(f"{ended(old)}/rematch")
    invites = {each["player"]["id"]: f"/invites/{each['id']}" for each in view["invites"]}

    ada.put(f"/me/blocks/{bo.id}")

    assert bo.refusal("POST", f"{invites[bo.id]}/accept") == (403, "forbidden")
    assert ada.post(f"{invites[ada.id]}/accept")["you"]["seat"] == "south"


def test_once_that_table_is_over_the_next_call_opens_another(ada, bo, old):
    first = ada.post(f"{ended(old)}/rematch")
    ada.post(f"/games/{first['id']}/leave")

    second = bo.post(f"{old}/rematch")

    assert ada.get(old)["rematch"] == second["id"] != first["id"]


def test_in_duo_the_second_to_ask_sits_north(ada, bo, club):
    old = ended(ada.duo(club, bo))

    first, second = bo.post(f"{old}/rematch"), ada.post(f"{old}/rematch")

    assert (second["id"], second["status"], second["you"]["seat"]) == (
        first["id"],
        "active",
        "north",
    )
    assert (second["code"], ada.all_of("/invites")[0]["status"]) == (None, "accepted")

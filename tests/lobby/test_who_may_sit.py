"""Tables where they meet clubs, blocks and hosts."""

import pytest

from games.repair.audit import audit_game
from tests.support.play import game_id, play_until


def ban(owner, club, member):
    owner.delete(f"/clubs/{club['id']}/members/{member.id}?ban=true")


def in_play(host, **settings):
    game, code = host.table(**settings)
    host.post(f"{game}/start")
    return game, f"/tables/{code}"


def reserved(view):
    return [each["reserved_for"]["id"] for each in view["seats"].values() if each["reserved_for"]]


def test_a_club_s_table_seats_only_its_members(ada, bo, cy, outsider, club):
    outsider.post(f"/tables/{ada.table()[1]}/join")  # so that Ada may invite them
    ban(ada, club, bo)
    game, code = ada.table(club=club["id"])

    for player in (bo, outsider):
        assert player.refusal("POST", f"/tables/{code}/join") == (422, "not_a_member")
    assert ada.refusal("POST", f"{game}/invites", {"player": outsider.id}) == (422, "not_a_member")
    ada.post(f"{game}/start")
    assert bo.refusal("POST", f"/tables/{code}/join") == (422, "not_a_member")
    assert reserved(cy.post(f"/tables/{code}/join")) == [cy.id]


def test_a_ban_takes_every_place_in_the_club_that_is_not_yet_dealt(ada, bo, club):
    (waiting, code), (inviting, _) = ada.table(club=club["id"]), ada.table(club=club["id"])
    bo.post(f"/tables/{code}/join")
    invite = f"/invites/{ada.post(f'{inviting}/invites', player=bo.id)['id']}"
    playing, table = in_play(ada, club=club["id"])
    bo.post(f"{table}/join")
    hosted, dealt = bo.duo(club), ada.duo(club, bo)
    elsewhere, code = ada.table()
    bo.post(f"/tables/{code}/join")

    ban(ada, club, bo)

    assert ada.get(waiting)["seats"]["north"]["player"] is None
    assert (ada.get(invite)["status"], reserved(ada.get(playing))) == ("cancelled", [])
    assert bo.refusal("POST", f"{invite}/accept") == (422, "not_a_member")
    assert ada.get(hosted)["status"] == "abandoned"
    assert [bo.get(game)["you"]["seat"] for game in (dealt, elsewhere)] == ["north"] * 2
    assert all(audit_game(game_id(game)).ok for game in (waiting, playing, hosted))


def test_a_removal_that_is_refused_takes_no_seat(ada, bo, club):
    game, _ = ada.table(club=club["id"])
    assert ada.refusal("DELETE", f"/clubs/{club['id']}/members/{ada.id}") == (409, "last_owner")
    assert ada.get(game)["you"]["seat"] == "south"


def test_the_host_removes_one_who_has_a_reservation(ada, bo, cy):
    game, table = in_play(ada)
    bo.post(f"{table}/join"), cy.post(f"{table}/join")
    assert cy.refusal("DELETE", f"{game}/players/{bo.id}") == (403, "forbidden")

    for _ in range(2):
        ada.delete(f"{game}/players/{bo.id}")

    assert reserved(ada.get(game)) == [cy.id]
    assert bo.refusal("POST", f"{table}/join") == (403, "forbidden")
    play_until(game, [ada], lambda view: view["hand_number"] == 2)
    assert ada.refusal("DELETE", f"{game}/players/{cy.id}") == (409, "wrong_phase")


def test_a_locked_table_takes_nobody_new_but_those_invited(ada, bo, cy, outsider, club):
    game, code = ada.table()
    table = f"/tables/{code}"
    bo.post(f"{table}/join")
    assert bo.refusal("PATCH", game, {"locked": True}) == (403, "forbidden")

    assert ada.patch(game, locked=True)["locked"] is outsider.get(table)["locked"] is True
    assert outsider.refusal("POST", f"{table}/join") == (403, "forbidden")
    assert bo.post(f"{table}/join")["you"]["seat"] == "north"
    cy.post(f"/invites/{ada.post(f'{game}/invites', player=cy.id)['id']}/accept")
    ada.post(f"{game}/start")
    assert outsider.refusal("POST", f"{table}/join") == (403, "forbidden")

    ada.patch(game, locked=False)
    assert reserved(outsider.post(f"{table}/join")) == [outsider.id]
    assert audit_game(game_id(game)).ok
    assert ada.refusal("PATCH", ada.solo(), {"locked": True}) == (403, "forbidden")


@pytest.mark.parametrize("blocker", ["seated", "reserved"])
def test_a_block_cancels_a_reservation(ada, bo, blocker):
    game, table = in_play(ada)
    bo.post(f"{table}/join")

    one, other = (ada, bo) if blocker == "seated" else (bo, ada)
    one.put(f"/me/blocks/{other.id}")

    assert reserved(ada.get(game)) == []


def test_two_who_invite_each_other_to_duo_get_one_game(ada, bo, club):
    hers, his = ada.duo(club), bo.duo(club)
    to_him, to_her = (
        ada.post(f"{hers}/invites", player=bo.id),
        bo.post(f"{his}/invites", player=ada.id),
    )

    bo.post(f"/invites/{to_him['id']}/accept")

    assert ada.refusal("POST", f"/invites/{to_her['id']}/accept") == (409, "invite_closed")
    assert [ada.get(game)["status"] for game in (hers, his)] == ["active", "abandoned"]
    assert bo.get("/me/stats")["left"] == 0


def test_every_sitter_shows_after_a_seat_has_changed_hands(ada, bo, cy):
    game, code = ada.table()
    bo.post(f"/tables/{code}/join"), ada.post(f"{game}/start"), bo.post(f"{game}/leave")
    cy.post(f"/tables/{code}/join", seat="north")
    play_until(game, [ada], lambda view: view["hand_number"] == 2)

    for shown in (bo.get(game), bo.all_of("/games")[0], bo.get(f"{game}/replay")):
        spells = [(e["seat"], e["player"]["display_name"], e["left"]) for e in shown["sitters"]]
        assert spells == [("south", "Ada", False), ("north", "Bo", True), ("north", "Cy", False)]


def test_null_is_no_clock_at_a_table_and_refused_in_duo(ada, bo, club):
    asked = {"mode": "duo", "club": club["id"], "turn_seconds": None}
    [error] = ada.send("POST", "/games", asked).json()["errors"]
    assert (error["field"], error["reason_code"]) == ("turn_seconds", "duo_needs_clock")

    game, code = ada.table(turn_seconds=None)
    assert bo.get(f"/tables/{code}")["turn_seconds"] is None
    assert ada.post(f"{game}/invites", player=bo.id)["turn_seconds"] is None
    ada.post(f"{game}/start")
    view = play_until(game, [ada], lambda view: view["turn"]["seat"] == "south")
    assert (view["turn_seconds"], view["turn"]["deadline"]) == (None, None)
    assert audit_game(game_id(game)).ok
    assert ada.get(ada.table()[0])["turn_seconds"] == 30

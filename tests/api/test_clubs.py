"""Clubs, roles and bans."""

import re

import pytest

from clubs.models import Club

FORBIDDEN, NOT_FOUND, LAST_OWNER = (403, "forbidden"), (404, "not_found"), (409, "last_owner")


@pytest.fixture
def path(club):
    return f"/clubs/{club['id']}"


def roles(caller, path):
    return {row["player"]["display_name"]: row["role"] for row in caller.all_of(f"{path}/members")}


def test_the_founder_owns_the_club_and_members_do_not_see_its_code(ada, bo, club, path):
    assert (club["name"], club["role"]) == ("Tuesday Spades", "owner")
    assert re.fullmatch("[2-9A-HJKMNP-TV-Z]{10}", club["join_code"])
    assert ada.get(path) == club
    assert bo.all_of("/clubs") == [bo.get(path)] == [club | {"role": "member", "join_code": None}]
    assert list(roles(bo, path).items()) == [("Ada", "owner"), ("Bo", "member"), ("Cy", "member")]


def test_only_your_own_clubs_are_listed(ada, outsider, club):
    second = ada.found_club(name="Friday")

    assert ada.all_of("/clubs", limit=1) == [club, second]
    assert outsider.get("/clubs") == {"results": [], "next": None}


def test_a_code_is_read_as_people_type_it(outsider, club):
    code = club["join_code"].lower()

    assert outsider.post("/clubs/join", code=f" {code[:5]}-{code[5:]} ")["id"] == club["id"]


def test_joining_again_changes_nothing(ada, club, path):
    assert ada.post("/clubs/join", code=club["join_code"]) == club
    assert len(ada.all_of(f"{path}/members")) == 3


def test_a_new_code_retires_the_old_one(ada, outsider, club, path):
    code = ada.post(f"{path}/join-code")["join_code"]

    assert outsider.refusal("POST", "/clubs/join", {"code": club["join_code"]}) == NOT_FOUND
    assert outsider.post("/clubs/join", code=code)["role"] == "member"


def test_an_admin_runs_the_club_but_changes_no_roles(ada, bo, cy, club, path):
    promoted = ada.patch(f"{path}/members/{bo.id}", role="admin")

    assert promoted == {
        "player": {"id": bo.id, "display_name": "Bo", "tag": bo.player["tag"]},
        "role": "admin",
    }
    assert bo.patch(path, name="Friday") == club | {"name": "Friday", "role": "admin"}
    assert bo.post(f"{path}/join-code")["join_code"] not in (None, club["join_code"])
    for player in (bo, cy):
        assert bo.refusal("PATCH", f"{path}/members/{player.id}", {"role": "owner"}) == FORBIDDEN


@pytest.mark.parametrize("target", ["member", "admin", "owner"])
@pytest.mark.parametrize("actor", ["member", "admin", "owner"])
def test_who_removes_whom(ada, bo, cy, path, actor, target):
    ada.patch(f"{path}/members/{bo.id}", role=actor)
    ada.patch(f"{path}/members/{cy.id}", role=target)
    allowed = actor == "owner" or (actor, target) == ("admin", "member")

    assert bo.send("DELETE", f"{path}/members/{cy.id}").status_code == (204 if allowed else 403)
    assert ("Cy" not in roles(ada, path)) == allowed


def test_only_a_member_has_a_role_or_is_removed(ada, outsider, path):
    assert ada.refusal("PATCH", f"{path}/members/{outsider.id}", {"role": "admin"}) == NOT_FOUND
    assert ada.refusal("DELETE", f"{path}/members/{outsider.id}") == NOT_FOUND


def test_one_who_left_or_was_removed_may_rejoin_as_a_plain_member(ada, bo, cy, club, path):
    ada.patch(f"{path}/members/{bo.id}", role="admin")
    bo.delete(f"{path}/members/{bo.id}")
    ada.delete(f"{path}/members/{cy.id}?ban=false")

    for player in (bo, cy):
        assert player.refusal("GET", path) == NOT_FOUND
        assert player.post("/clubs/join", code=club["join_code"])["role"] == "member"


def test_the_banned_cannot_rejoin_by_any_code_until_the_ban_is_lifted(ada, bo, path):
    ada.delete(f"{path}/members/{bo.id}?ban=true")
    code = ada.post(f"{path}/join-code")["join_code"]

    assert bo.refusal("POST", "/clubs/join", {"code": code}) == FORBIDDEN
    assert ada.all_of(f"{path}/bans") == [
        {"player": {"id": bo.id, "display_name": "Bo", "tag": bo.player["tag"]}}
    ]
    ada.delete(f"{path}/bans/{bo.id}")
    assert ada.refusal("DELETE", f"{path}/bans/{bo.id}") == NOT_FOUND
    assert bo.post("/clubs/join", code=code)["role"] == "member"


def test_nobody_bans_themselves(bo, path):
    assert bo.refusal("DELETE", f"{path}/members/{bo.id}?ban=true") == FORBIDDEN


def test_the_last_owner_stays_until_there_is_another(ada, bo, path):
    herself = f"{path}/members/{ada.id}"

    assert ada.refusal("DELETE", herself) == LAST_OWNER
    assert ada.refusal("PATCH", herself, {"role": "admin"}) == LAST_OWNER
    assert ada.patch(herself, role="owner")["role"] == "owner"
    ada.patch(f"{path}/members/{bo.id}", role="owner")
    ada.patch(herself, role="admin")
    ada.delete(herself)
    assert roles(bo, path) == {"Bo": "owner", "Cy": "member"}


def test_a_club_left_empty_is_archived(ada):
    club = ada.found_club()

    ada.delete(f"/clubs/{club['id']}/members/{ada.id}")

    assert Club.objects.get().archived_at
    assert ada.refusal("POST", "/clubs/join", {"code": club["join_code"]}) == NOT_FOUND


def test_a_removed_member_keeps_their_seat_and_loses_the_other_games(ada, bo, club, path):
    theirs, other = ada.duo(club, bo), ada.solo(club=club["id"])
    assert bo.get(other)["you"] is None

    ada.delete(f"{path}/members/{bo.id}?ban=true")

    assert len(bo.post(f"{theirs}/look")["you"]["cards"]) == 13
    assert [f"/games/{row['id']}" for row in bo.all_of("/games")] == [theirs]
    for hidden in (other, f"{other}/events", f"{other}/replay", f"/games?club={club['id']}"):
        assert bo.refusal("GET", hidden) == NOT_FOUND

"""`Idempotency-Key`. The routes come from the schema, so a new one is tried without a new test."""

import pytest

from clubs.models import IdempotencyKey
from games.people import pruning
from tests.api.contract import operations
from tests.api.routes import ROUTES
from tests.api.world import everything_stored

KEY = {"Idempotency-Key": "k"}
REUSED = (422, "idempotency_key_reused")
CREATIONS = [
    row
    for row in ROUTES
    if "201" in operations()[row.key]["responses"] and not row.path.startswith("/auth/")
]


def found_club(caller, name="Friday", key="k"):
    return caller.send("POST", "/clubs", {"name": name}, headers={"Idempotency-Key": key})


@pytest.mark.parametrize("row", CREATIONS, ids=str)
def test_a_repeat_gives_the_same_answer_and_stores_nothing(world, row):
    """If this fails for a new route, describe it with `@creation`."""
    assert "Idempotency-Key" in [each["name"] for each in operations()[row.key]["parameters"]]
    request = row.request(world)
    first = world.owner.send(*request, headers=KEY)
    before = everything_stored()

    again = world.owner.send(*request, headers=KEY)

    assert (first.status_code, again.status_code, again.json()) == (201, 201, first.json())
    assert world.owner.refusal("POST", "/clubs", {"name": "Other"}, headers=KEY) == REUSED
    assert everything_stored() == before


def test_the_order_and_spacing_of_a_body_make_no_difference(ada, bo):
    first = ada.send("POST", "/reports", {"player": bo.id, "reason": "name"}, headers=KEY)

    respelt = f'{{ "reason":"name",\n"player":"{bo.id}" }}'
    assert ada.send("POST", "/reports", content=respelt, headers=KEY).json() == first.json()


def test_the_same_body_for_another_game_is_another_request(ada, bo, club):
    one, other = (f"{ada.duo(club)}/invites" for _ in range(2))
    ada.send("POST", one, {"player": bo.id}, headers=KEY)

    assert ada.refusal("POST", other, {"player": bo.id}, headers=KEY) == REUSED


def test_a_key_is_one_players_and_a_refusal_does_not_use_it_up(ada, bo):
    assert found_club(ada, name="").status_code == 400

    assert len({found_club(each).json()["id"] for each in (ada, bo, ada, bo)}) == 2


def test_a_repeat_shows_only_what_the_caller_may_see_now(ada, bo):
    club = found_club(ada).json()
    bo.post("/clubs/join", code=club["join_code"])
    ada.patch(f"/clubs/{club['id']}/members/{bo.id}", role="owner")

    bo.patch(f"/clubs/{club['id']}/members/{ada.id}", role="member")
    assert found_club(ada).json() == club | {"role": "member", "join_code": None}
    bo.delete(f"/clubs/{club['id']}/members/{ada.id}")
    assert found_club(ada).status_code == 404


def test_a_key_that_joined_a_rematch_never_opens_another(ada, bo, club):
    old = ada.duo(club, bo)
    for each in (ada, bo):
        each.post(f"{old}/leave")
    new = ada.post(f"{old}/rematch")["id"]
    bo.send("POST", f"{old}/rematch", headers=KEY)
    ada.post(f"/games/{new}/leave")

    assert bo.send("POST", f"{old}/rematch", headers=KEY).json()["id"] == new


def test_pruning_takes_keys_after_a_week_but_never_a_games(ada, clock):
    def prune(**options):
        return pruning.prune(**options)["idempotency keys"]

    club = found_club(ada).json()
    game = ada.send("POST", "/games", headers={"Idempotency-Key": "game"}).json()

    clock.advance(days=7, seconds=-1)
    assert prune(dry_run=False) == 0
    clock.advance(days=400)
    assert [prune(dry_run=True), prune(dry_run=False), prune(dry_run=True)] == [1, 1, 0]

    assert found_club(ada).json()["id"] != club["id"]
    assert ada.send("POST", "/games", headers={"Idempotency-Key": "game"}).json() == game


def test_keys_are_exported_and_erased_with_the_account(ada, bo):
    club, _ = found_club(ada, key="hers").json(), found_club(bo, key="his")

    [exported] = ada.get("/me/export")["idempotency_keys"]
    ada.delete("/me")

    assert (exported["key"], exported["made"]) == ("hers", club["id"])
    assert [each.key for each in IdempotencyKey.objects.all()] == ["his"]

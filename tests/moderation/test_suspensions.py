"""A suspended player can only sign in, export their data or delete their account."""

from datetime import timedelta

import pytest

from common.api.json import show_time
from tests.admin.desk import PLAYERS, Desk
from tests.api.conftest import world
from tests.api.routes import ROUTES
from tests.api.world import PASSWORD, everything_stored
from tests.features.ratings.rated import play, under_way
from tests.features.webhooks.conftest import deliver, listen, outbox, receiver
from tests.support.operator import arrange, suspend
from tests.support.quick import state_of

__all__ = ["deliver", "listen", "outbox", "receiver", "world"]


@pytest.mark.once
def test_every_other_route_says_suspended(operator, world):
    still_open = {("GET", "/me/export"), ("DELETE", "/me")}
    rows = [row for row in ROUTES if row.nobody == 401 and row.key not in still_open]
    requests = [row.request(world) for row in rows]
    suspend(operator, world.owner, reason="Threw a game")
    before = everything_stored()

    for request in requests:
        assert world.owner.reason(*request) == (401, "suspended"), request
    assert everything_stored() == before

    again = world.nobody.post("/auth/login", username="ada", password=PASSWORD)
    assert "Threw a game" in world.nobody.signed_in(again).send("GET", "/me/export").text
    world.owner.delete("/me")


def test_it_ends_by_itself_or_is_lifted(operator, ada, bo, clock, receiver, deliver):
    until = show_time(clock.moment + timedelta(hours=1))

    shown = suspend(operator, ada, until=until)["suspension"]
    suspend(operator, ada, until=until)
    suspend(operator, bo)

    assert (shown["reason"], shown["until"]) == ("Rude", until)
    assert [each.send("GET", "/games").json()["reason_params"] for each in (ada, bo)] == [
        {"until": until},
        {"until": None},
    ]
    deliver()
    assert sorted(each["player"] for each in receiver.accepted("player.suspended")) == sorted(
        [ada.id, bo.id]
    )
    clock.advance(hours=1)
    assert operator.get(f"/service/players/{ada.id}")["suspension"] is None
    assert bo.reason("GET", "/me") == (401, "suspended")
    operator.delete(f"/service/players/{bo.id}/suspension")
    assert [each.get("/me")["id"] for each in (ada, bo)] == [ada.id, bo.id]


def test_they_leave_their_tables_and_the_queue_and_keep_their_club(operator, ada, bo, cy, club):
    duo, solo, waiting = bo.duo(club, ada), bo.solo(), cy.duo(club)
    cy.post(f"{waiting}/invites", player=bo.id)
    bo.post("/queue")

    suspend(operator, bo)

    assert ada.get(duo)["seats"]["south"]["left"]
    assert state_of(solo).over
    operator.delete(f"/service/players/{bo.id}/suspension")
    assert (bo.get("/queue")["status"], bo.all_of("/invites", status="pending")) == (
        "cancelled",
        [],
    )
    assert [each["id"] for each in bo.all_of("/clubs")] == [club["id"]]


def test_they_forfeit_a_rated_game(operator, users):
    game = arrange(operator, *users, rated=True, preset="quick")
    play(game, under_way)

    suspend(operator, users[1])

    assert list(state_of(game).forfeits) == ["west"]


def test_suspended_staff_are_shut_out_of_the_admin(db):
    root, manager = Desk("root", superuser=True), Desk("manager", group="Club managers")
    assert "your own account" in root.act(PLAYERS, "suspend", root, reason="Oops")

    root.act(PLAYERS, "suspend", manager, reason="Rude")

    assert manager.get(PLAYERS).status_code == 302
    root.act(PLAYERS, "lift_suspension", manager)
    assert manager.get(PLAYERS).status_code == 200

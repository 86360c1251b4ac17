"""Who may open a stream, and how it closes when they no longer may."""

import pytest

from tests.live.listening import events_in, the_rest, up_to
from tests.support import sse
from tests.support.client import API
from tests.support.play import game_id

PASSWORD = "correct horse battery"


def ticket_of(player):
    return player.post("/auth/stream-ticket")["ticket"]


def second_device(player):
    player.post("/auth/register", username=player.id, password=PASSWORD)
    return player.signed_in(player.post("/auth/login", username=player.id, password=PASSWORD))


def test_a_stream_needs_a_token_and_a_right_to_the_game(nobody, ada, outsider):
    game = ada.solo()
    missing = f"/games/{ada.id}"

    for path in (f"{game}/stream", "/me/stream"):
        assert nobody.refusal("GET", path) == (401, "not_authenticated")
    for path in (game, missing):
        assert outsider.refusal("GET", f"{path}/stream") == (404, "not_found")
        ticket = {"ticket": ticket_of(outsider)}
        assert nobody.refusal("GET", f"{path}/stream", params=ticket) == (404, "not_found")


def test_one_ticket_opens_either_stream_again_and_again(nobody, ada):
    game, ticket = ada.solo(), ticket_of(ada)

    for _ in range(2):
        with sse.stream(nobody, f"{game}/stream", ticket=ticket) as messages:
            assert up_to(messages, "view")[-1].data["you"]["seat"] == "south"
        with sse.stream(nobody, "/me/stream", ticket=ticket) as messages:
            assert up_to(messages, "your_turn")[-1].data["game"] == str(game_id(game))


def test_a_ticket_is_good_for_nothing_else(nobody, ada):
    game, ticket = ada.solo(), ticket_of(ada)
    others = [("GET", "/me"), ("GET", game), ("GET", f"{game}/events"), ("POST", f"{game}/look")]

    assert ada.token not in ticket
    for method, path in [*others, ("POST", "/auth/stream-ticket")]:
        assert nobody.refusal(method, path, params={"ticket": ticket})[0] == 401
        assert nobody.refusal(method, path, headers={"Authorization": f"Bearer {ticket}"})[0] == 401


def test_only_a_real_ticket_opens_a_stream(nobody, ada, bo):
    mine, theirs = ticket_of(ada), ticket_of(bo)
    spliced = theirs[: len(theirs) // 2] + mine[len(mine) // 2 :]

    for forged in ("", ada.token, mine[:-2], spliced, "\0", "é:é:é"):
        assert nobody.refusal("GET", "/me/stream", params={"ticket": forged})[0] == 401


def test_a_ticket_dies_with_its_own_token_and_no_other(nobody, ada):
    phone = second_device(ada)
    dead, alive = ticket_of(ada), ticket_of(phone)

    ada.post("/auth/logout")

    assert nobody.refusal("GET", "/me/stream", params={"ticket": dead})[0] == 401
    with sse.stream(nobody, "/me/stream", ticket=alive) as messages:
        assert next(messages).name == "heartbeat"


REVOCATIONS = {
    "logout": lambda reader, phone: reader.post("/auth/logout"),
    "logout everywhere": lambda reader, phone: phone.post("/auth/logout", everywhere=True),
    "new password": lambda reader, phone: phone.post(
        "/auth/password", old_password=PASSWORD, new_password=PASSWORD[::-1]
    ),
    "account deleted": lambda reader, phone: phone.delete("/me"),
}


@pytest.mark.parametrize("how", REVOCATIONS)
def test_nothing_is_sent_after_a_token_is_revoked(nobody, ada, bo, club, how):
    game, phone = ada.duo(club), second_device(bo)
    with (
        sse.stream(bo, f"{game}/stream") as by_header,
        sse.stream(nobody, f"{game}/stream", ticket=ticket_of(bo)) as by_ticket,
    ):
        up_to(by_header, "view")
        up_to(by_ticket, "view")

        REVOCATIONS[how](bo, phone)
        ada.patch(game, pace="fast")

        assert the_rest(by_header) == the_rest(by_ticket) == []


def test_a_logout_closes_that_devices_stream_and_no_other(ada, bo, club):
    phone = second_device(bo)
    with sse.stream(bo, "/me/stream") as revoked, sse.stream(phone, "/me/stream") as kept:
        bo.post("/auth/logout")
        invite = ada.post(f"{ada.duo(club)}/invites", player=bo.id)

        assert the_rest(revoked) == []
        assert up_to(kept, "invite")[-1].data == invite


def test_removal_from_the_club_closes_a_watchers_stream_but_not_a_players(ada, bo, cy, club):
    game = ada.duo(club, bo)
    with sse.stream(bo, f"{game}/stream") as seated, sse.stream(cy, f"{game}/stream") as watching:
        for member in (bo, cy):
            ada.delete(f"/clubs/{club['id']}/members/{member.id}")
        version = ada.post(f"{game}/cut", text="c0ffee")["version"]

        assert all(
            each.data.get("seq", each.data.get("version")) < version for each in the_rest(watching)
        )
        assert up_to(seated, None, type="deck_cut")
    assert cy.refusal("GET", f"{game}/stream") == (404, "not_found")


@pytest.mark.parametrize("how", ["removed", "leaves", "gives up a reservation"])
def test_the_stream_of_one_who_loses_their_place_at_a_table_closes(ada, bo, how):
    game, code = ada.table()
    if how == "gives up a reservation":
        ada.post(f"{game}/start")
    bo.post(f"/tables/{code}/join")
    with sse.stream(bo, f"{game}/stream") as gone, sse.stream(ada, f"{game}/stream") as staying:
        up_to(gone, "view")
        if how == "removed":
            ada.delete(f"{game}/players/{bo.id}")
        else:
            bo.post(f"{game}/leave")
        ada.patch(game, pace="fast")

        assert "pace_changed" not in [event["type"] for event in events_in(the_rest(gone))]
        assert up_to(staying, None, type="pace_changed")
    assert bo.refusal("GET", f"{game}/stream") == (404, "not_found")


def test_a_stream_with_no_news_closes_too(hurried):
    ada, bo, cy = (hurried.nobody.guest(name) for name in ("Ada", "Bo", "Cy"))
    club = ada.found_club(bo, cy)
    game = ada.duo(club)
    with sse.stream(bo, "/me/stream") as own, sse.stream(cy, f"{game}/stream") as watching:
        up_to(watching, "view")

        bo.post("/auth/logout")
        cy.delete(f"/clubs/{club['id']}/members/{cy.id}")

        assert the_rest(own) == the_rest(watching) == []


def test_a_head_request_opens_no_stream(ada):
    answer = ada.http.head(f"{API}/me/stream", headers=ada.headers)

    assert answer.status_code in (200, 405)
    assert ada.get("/me")["id"] == ada.id, "The connection is free for the next request."

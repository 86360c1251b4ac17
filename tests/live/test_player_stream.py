"""A player's own stream of invites and turns, over real HTTP."""

import pytest

from tests.live.listening import up_to
from tests.support import sse
from tests.support.play import eventually, my_turn, plain_move


def turn_in(player, game):
    view = eventually(lambda: my_turn(view := player.get(game)) and view)
    return {"game": view["id"], "turn": view["turn"]["number"]}


def test_it_starts_with_what_is_pending_and_nothing_else(ada, bo, cy, club):
    declined = ada.post(f"{ada.duo(club)}/invites", player=bo.id)
    bo.post(f"/invites/{declined['id']}/decline")
    ada.post(f"{ada.duo(club)}/invites", player=cy.id)
    turn_in(ada, ada.solo())
    invite = ada.post(f"{ada.duo(club)}/invites", player=bo.id)
    turn = turn_in(bo, bo.solo())

    with sse.stream(bo, "/me/stream") as messages:
        assert next(messages).name == "heartbeat"
        assert [next(messages), next(messages)] == [
            ("invite", None, invite),
            ("your_turn", None, turn),
        ]
        later = turn_in(bo, bo.solo())
        assert up_to(messages, "your_turn") == [("your_turn", None, later)]


@pytest.mark.parametrize(
    ("by_host", "verb", "status"),
    [
        (False, "accept", "accepted"),
        (False, "decline", "declined"),
        (True, "cancel", "cancelled"),
        (True, "leave", "cancelled"),
    ],
)
def test_both_players_hear_each_change_of_an_invite(ada, bo, club, by_host, verb, status):
    game = ada.duo(club)
    with sse.stream(ada, "/me/stream") as hosts, sse.stream(bo, "/me/stream") as guests:
        invite = ada.post(f"{game}/invites", player=bo.id)
        for messages in (hosts, guests):
            assert up_to(messages, "invite") == [("invite", None, invite)]

        where = game if verb == "leave" else f"/invites/{invite['id']}"
        (ada if by_host else bo).post(f"{where}/{verb}")

        for messages in (hosts, guests):
            assert up_to(messages, "invite")[-1].data == invite | {"status": status}


def test_each_turn_is_announced_once(ada):
    with sse.stream(ada, "/me/stream") as messages:
        game = ada.solo()
        for number in range(4):
            heard = up_to(messages, "your_turn")
            assert heard == [("your_turn", None, turn_in(ada, game))]
            ada.patch(game, pace=("fast", "normal")[number % 2])  # news, but no new turn
            route, body = plain_move(ada.patch(game, pace="instant"))
            ada.post(f"{game}/{route}", **body)


def test_an_invite_that_runs_out_is_announced_and_frees_the_seat(hurried):
    ada, bo = hurried.nobody.guest("Ada"), hurried.nobody.guest("Bo")
    game = ada.duo(ada.found_club(bo))
    with sse.stream(bo, "/me/stream") as messages:
        invite = ada.post(f"{game}/invites", player=bo.id)

        assert up_to(messages, "invite", status="expired")[-1].data["id"] == invite["id"]
        assert ada.get(game)["invite"] is None


def test_each_change_of_a_ticket_is_announced(ada, bo, cy, outsider):
    with sse.stream(ada, "/me/stream") as messages:
        first = ada.post("/queue", preset="mirror", **{"with": bo.id})
        assert up_to(messages, "ticket") == [("ticket", None, first)]
        ada.delete("/queue")
        assert up_to(messages, "ticket") == [("ticket", None, first | {"status": "cancelled"})]

        for player in (ada, bo, cy, outsider):
            player.post("/queue", preset="mirror")

        matched = up_to(messages, "ticket", status="matched")[-1].data
    view = ada.get(f"/games/{matched['game']}")
    assert (view["bot_level"], view["pace"], view["status"]) == ("expert", "normal", "active")

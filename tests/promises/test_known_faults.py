"""Faults that other card servers have shipped, tried on the real one."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import sse
from tests.support.client import Caller
from tests.support.play import eventually, my_turn, plain_move

PASSWORD = "correct horse battery"


@pytest.fixture
def player(server):
    return server.nobody.guest("Ada")


def another_connection(server, player):
    return Caller(Caller.over_http(server.url).http, player.token, player.player)


def at_my_turn(player, game):
    return eventually(lambda: my_turn(view := player.get(game)) and view)


def together(devices, path, bodies):
    start = threading.Barrier(len(devices))

    def send(device, body):
        start.wait(30)
        return device.send("POST", path, body)

    with ThreadPoolExecutor(len(devices)) as pool:
        return list(pool.map(send, devices, bodies))


def own_moves(player, game):
    events = player.all_of(f"{game}/events")
    return [each["data"] for each in events if each["data"].get("by") == "player"]


def test_a_double_tap_makes_one_move(server, player):
    game, sent = player.solo(), []
    devices = [player, another_connection(server, player)]

    for _ in range(5):
        route, body = plain_move(at_my_turn(player, game))
        answers = together(devices, f"{game}/{route}", [body, body])
        assert [answer.status_code for answer in answers] == [200, 200]
        sent.append((route, body))

    version = player.post(f"{game}/leave")["version"]
    for route, body in sent:
        assert player.post(f"{game}/{route}", **body)["version"] == version
    assert [move["turn"] for move in own_moves(player, game)] == [body["turn"] for _, body in sent]


def test_of_connections_racing_one_turn_one_wins_and_the_rest_are_told_why(server, player):
    devices = [another_connection(server, player) for _ in range(4)]
    for _ in range(3):
        game = player.solo()
        turn = at_my_turn(player, game)["turn"]["number"]
        bids = [{"tricks": tricks, "turn": turn} for tricks in (1, 2, 3, 4)]

        answers = together(devices, f"{game}/bids", bids)

        (made,) = own_moves(player, game)
        assert answers.pop(made["tricks"] - 1).status_code == 200
        for lost in answers:
            assert (lost.status_code, lost.json()["code"]) == (409, "stale_turn")
            assert str(turn) in lost.json()["detail"]


def on_reconnecting(device, game):
    """The player's part of the view from each route, and their cards from both feeds of events."""
    with sse.stream(device, f"{game}/stream", after=0) as messages:
        *streamed, last = sse.until(messages, lambda message: message.name == "view")
    views = [device.get(game), device.get(f"{game}/replay"), last.data]
    events = [each.data for each in streamed if each.id] + device.all_of(f"{game}/events")
    shown = [each["data"]["cards"] for each in events if each["data"].get("cards")]
    return [view["you"] for view in views], shown


def test_reconnecting_shows_no_face_down_hand_and_leaves_blind_nil_open(server, player):
    game = player.solo()
    at_my_turn(player, game)
    device = another_connection(server, player)

    yous, shown = on_reconnecting(device, game)

    assert {(you["cards"], you["sure_tricks"], you["can_bid_blind"]) for you in yous} == {
        (None, None, True)
    }
    assert shown == []
    assert device.refusal("GET", f"{game}/hint") == (409, "cards_face_down")
    assert len(device.post(f"{game}/bids", tricks=0, blind=True)["you"]["cards"]) == 13


def test_signing_in_again_after_a_look_does_not_offer_blind_nil(server, player):
    game = player.solo()
    at_my_turn(player, game)
    cards = player.post(f"{game}/look")["you"]["cards"]
    player.post("/auth/register", username=player.id, password=PASSWORD)
    device = player.signed_in(player.post("/auth/login", username=player.id, password=PASSWORD))
    player.post("/auth/logout")

    yous, shown = on_reconnecting(another_connection(server, device), game)

    assert [(you["cards"], you["can_bid_blind"]) for you in yous] == [(cards, False)] * 3
    assert [sorted(each) for each in shown] == [sorted(cards)] * 2
    blind = {"tricks": 0, "blind": True}
    assert device.refusal("POST", f"{game}/bids", blind) == (422, "blind_nil_unavailable")

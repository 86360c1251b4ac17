"""Pace, look, cut, resume and leave."""

import pytest

from tests.api.world import everything_stored
from tests.support.play import play_until, run_bots

ACTIONS = [("POST", "/look", {}), ("POST", "/cut", {"text": "a"}), ("POST", "/resume", {})]
ACTIONS += [("PATCH", "", {"pace": "fast"}), ("POST", "/bids", {"tricks": 3})]


def since(caller, game, view):
    events = caller.all_of(f"{game}/events", after=view["version"])
    return [(event["type"], event["data"]) for event in events]


def test_changing_the_pace(ada):
    game = ada.solo()
    start = ada.get(game)

    view = ada.patch(game, pace="fast")

    assert view["pace"] == "fast"
    assert ada.patch(game, pace="fast") == ada.patch(game) == view
    assert since(ada, game, start) == [("pace_changed", {"pace": "fast"})]


def test_looking_turns_up_only_your_own_cards_and_only_once(ada, bo, club):
    game = ada.duo(club, bo)
    start = ada.get(game)

    view = ada.post(f"{game}/look", hand_number=1)

    assert ada.post(f"{game}/look") == view
    assert view["you"]["sure_tricks"] in range(14)
    assert not view["you"]["can_bid_blind"]
    [(kind, data)] = since(ada, game, start)
    assert (kind, sorted(data["cards"])) == ("hand_seen", sorted(view["you"]["cards"]))
    assert (bo.get(game)["you"]["cards"], bo.get(game)["you"]["can_bid_blind"]) == (None, True)


def test_there_is_nothing_to_look_at_before_the_deal(ada, club):
    assert ada.refusal("POST", f"{ada.duo(club)}/look") == (409, "wrong_phase")


@pytest.mark.parametrize("number", [-1, 0, 2, 10**30])
def test_another_hands_number_is_stale(ada, number):
    game = ada.solo()

    for route, body in [("look", {}), ("cut", {"text": "a"})]:
        body["hand_number"] = number
        assert ada.refusal("POST", f"{game}/{route}", body) == (409, "stale_turn")


def test_each_player_cuts_each_deal_once(ada, bo, club):
    game = ada.duo(club)
    assert not ada.post(f"{game}/cut", text="0", hand_number=0)["you"]["can_cut"]
    bo.post("/invites/{id}/accept".format(**ada.post(f"{game}/invites", player=bo.id)))

    bo.post(f"{game}/cut", text="f" * 64, hand_number=1)
    ada.post(f"{game}/cut", text="c0ffee")

    assert ada.refusal("POST", f"{game}/cut", {"text": "1"}) == (409, "already_cut")
    assert play_until(game, [ada, bo], lambda view: view["hand_number"] == 2)["you"]["can_cut"]
    deals = [event["data"] for event in ada.all_of(f"{game}/events") if "cut" in event["data"]]
    assert [deal["cut"] for deal in deals] == ["0", "f" * 64 + ",c0ffee"]


@pytest.mark.parametrize("text", ["", "C0FFEE", "g", "a,b", " a", "a\n", "a" * 65, "\u0661"])
def test_a_cut_is_lower_case_hex(ada, text):
    assert ada.refusal("POST", f"{ada.solo()}/cut", {"text": text}) == (400, "invalid")


def test_resuming_brings_an_away_player_back_and_otherwise_does_nothing(ada, clock):
    game = ada.solo(turn_seconds=5)
    while not (paused := ada.get(game))["paused"]:
        clock.advance(seconds=6)
        run_bots(game)
    assert paused["seats"]["south"]["away"]

    view = ada.post(f"{game}/resume")

    assert (view["paused"], view["seats"]["south"]["away"]) == (False, False)
    assert ada.post(f"{game}/resume") == view
    assert since(ada, game, paused) == [("seat_back", {"seat": "south"})]


def test_a_player_who_left_is_a_spectator(ada, bo, cy, club):
    game = ada.duo(club, bo)

    view = bo.post(f"{game}/leave")

    north = view["seats"]["north"]
    assert (north["player"]["id"], north["left"], north["bot"]) == (bo.id, True, True)
    assert (view["status"], view["you"]) == ("active", None)
    assert bo.post(f"{game}/leave") == cy.get(game) == view
    assert bo.all_of("/games")[0]["id"] == view["id"]
    for method, route, body in ACTIONS:
        assert bo.refusal(method, game + route, body) == (403, "forbidden")


def test_the_last_to_leave_ends_the_game_for_good(ada):
    game = ada.solo()

    view = ada.post(f"{game}/leave")

    assert (view["status"], view["winner"], view["turn"]) == ("abandoned", None, None)
    before = everything_stored()
    for method, route, body in ACTIONS:
        assert ada.refusal(method, game + route, body) == (409, "game_over")
    assert ada.post(f"{game}/leave") == view
    assert everything_stored() == before

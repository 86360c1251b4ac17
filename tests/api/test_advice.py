"""Hints and the review of a hand."""

from tests.api.world import everything_stored, to_bid
from tests.support.play import my_turn, play_until, run_bots


def as_a_hint(move):
    shared = ("turn", "reason", "reason_code", "reason_params", "options")
    return move["expert"] | {name: move[name] for name in shared}


def test_a_hint_needs_your_turn_and_your_cards_face_up(ada, club):
    game = ada.solo()
    run_bots(game)

    assert ada.refusal("GET", f"{ada.duo(club)}/hint") == (409, "wrong_phase")
    assert ada.refusal("GET", f"{game}/hint") == (409, "cards_face_down")
    ada.post(f"{game}/bids", tricks=3)
    assert ada.refusal("GET", f"{game}/hint") == (409, "not_your_turn")
    ada.post(f"{game}/leave")
    assert ada.refusal("GET", f"{game}/hint") == (409, "game_over")


def test_a_review_sets_each_move_beside_the_hint_for_it(ada):
    game = ada.solo(rules={"jokers": True, "blind_nil": False})
    hints, made = [], []
    while not (view := play_until(game, [ada], lambda v: my_turn(v) or v["scoresheet"]))[
        "scoresheet"
    ]:
        hint = ada.get(f"{game}/hint")
        assert hint["turn"] == view["turn"]["number"]
        if to_bid(view):
            assert (hint["card"], hint["bid"]["blind"]) == (None, False)
            move = {"bid": {"tricks": 13, "blind": False}, "card": None}
            ada.post(f"{game}/bids", tricks=13)
        else:
            assert hint["bid"] is hint["cards"] is None
            move = {"bid": None, "card": hint["card"]}
            ada.post(f"{game}/plays", card=hint["card"])
        hints.append(hint)
        made.append(move)
    before = everything_stored()

    moves = ada.get(f"{game}/hands/1/review")["moves"]

    assert everything_stored() == before
    assert len(moves) == 14
    assert [{"bid": move["bid"], "card": move["card"]} for move in moves] == made
    assert [as_a_hint(move) for move in moves[1:]] == hints[1:]
    [mine] = [option for option in moves[0]["options"] if option["bid"] == made[0]["bid"]]
    weighed = [each for each in moves[0]["options"] if each != mine or each in hints[0]["options"]]
    assert as_a_hint(moves[0]) | {"options": weighed} == hints[0]
    assert moves[0]["comparison"]["reason_params"]["other"]["bid"] == mine["bid"]
    assert [move["comparison"] for move in moves[1:]] == [None] * 13
    assert moves[0]["points_lost"] > 50
    assert {move["points_lost"] for move in moves[1:]} == {0}
    for unscored in (0, 2, 10**30):
        assert ada.refusal("GET", f"{game}/hands/{unscored}/review") == (404, "not_found")


def test_a_pass_has_a_hint_and_a_review(ada):
    game = ada.solo(preset="suicide", rules={"nil_pass": 2})
    view = play_until(game, [ada], lambda view: view["you"]["pass_count"])
    hint = ada.get(f"{game}/hint")
    assert (hint["bid"], hint["card"], len(hint["cards"])) == (None, None, 2)
    passed = [card for card in view["you"]["cards"] if card not in hint["cards"]][:2]
    ada.post(f"{game}/passes", cards=passed)
    play_until(game, [ada], lambda view: view["scoresheet"])

    bid, move, *plays = ada.get(f"{game}/hands/1/review")["moves"]

    assert (move["bid"], move["card"], move["cards"]) == (None, None, passed)
    assert as_a_hint(move) | {"options": hint["options"]} == hint
    assert set(passed) in [set(option["cards"]) for option in move["options"]]
    assert [each["cards"] for each in (bid, *plays)] == [None] * 14


def test_a_review_holds_only_the_moves_that_the_caller_made(ada, bo, club, clock):
    game = ada.duo(club, bo)
    view = play_until(game, [ada, bo], lambda view: to_bid(view) and view["you"]["seat"] == "north")
    bo.post(f"{game}/bids", tricks=0, blind=True)
    play_until(game, [ada, bo], lambda view: my_turn(view) and view["you"]["seat"] == "north")
    clock.advance(seconds=31)
    run_bots(game)
    bo.post(f"{game}/leave")
    assert bo.refusal("GET", f"{game}/hint") == (403, "forbidden")
    play_until(game, [ada], lambda view: view["scoresheet"])

    [move] = bo.get(f"{game}/hands/1/review")["moves"]

    assert (move["turn"], move["bid"]) == (view["turn"]["number"], {"tricks": 0, "blind": True})
    assert bo.get(f"{game}/events", after=move["seq"] - 1)["results"][0]["type"] == "bid_made"

"""Playing a hand again, and undo."""

import re
from dataclasses import replace

import pytest

from common import limits
from games.engine.commands import PassCards, ReserveSeat
from tests.api.world import register
from tests.features.ratings.rated import play
from tests.promises.twins import Script
from tests.support.boards import hold, settle, start_board
from tests.support.logs import store
from tests.support.operator import follow, with_key
from tests.support.quick import play_on, state_of

pytestmark = pytest.mark.usefixtures("audited")


def own_moves(player, game, seat="south"):
    moves = (each for each in player.all_of(f"{game}/events", limit=1000) if "by" in each["data"])
    return [each for each in moves if each["data"]["seat"] == seat]


def retry(player, game, move):
    return "/games/" + player.post(f"{game}/retry", turn=move["data"]["turn"])["id"]


def position(view):
    seats = {seat: (each["bid"], each["tricks_won"]) for seat, each in view["seats"].items()}
    own = [view["you"][name] for name in ("seat", "cards", "legal_cards", "legal_bids")]
    return (
        view["dealer"],
        view["trick"],
        view["teams"],
        view["rules"],
        view["turn"]["seat"],
        seats,
        own,
    )


def secrets_in(player, game):
    return set(re.findall(r'"([0-9a-f]{32,64})"', player.send("GET", f"{game}/record").text))


def test_a_retry_stops_before_each_move_of_a_hand_and_ends_with_it(ada, bo):
    script = Script({"south": ada, "east": bo}, "table", nil_pass=1, max_hands=2)
    script.until(2, "bidding").bid(0, 3, 3, 0).until(2, "playing", tricks=12)
    game = store(script.record())
    before = play(game).version

    for move in own_moves(bo, game, "east")[-15:]:
        again = retry(bo, game, move)
        then = bo.get(f"{game}/replay", version=move["seq"] - 1 - (move["type"] == "bid_made"))
        assert position(bo.get(again)) == position(then)

    view = bo.get(again)
    assert view["practice"]["retry_of"] == {"game": game[-36:], "hand_number": 2}
    assert [each["bot"] for each in view["seats"].values()] == [True, True, True, False]
    ended, first = play(again), state_of(game)
    assert (len(ended.scoresheet), ended.scores, first.version) == (1, first.scores, before)
    assert secrets_in(bo, again).isdisjoint(secrets_in(bo, game))
    assert bo.post(f"{again}/rematch")["you"]["seat"] == "east"


def test_it_is_allowed_just_where_a_review_is(ada, bo, cy, outsider, club):
    def table(hints):
        script = Script({"south": ada}, "table", {"hints": hints}).do(ReserveSeat("west", bo.id))
        return store(script.until(3, "playing", tricks=2).record(), club["id"])

    def refusal(player, game, move):
        return player.reason("POST", f"{game}/retry", {"turn": move["data"]["turn"]})

    game, strict = table(hints=True), table(hints=False)
    scored, *_, unscored = own_moves(ada, game)
    by_the_bot, *_, by_bo = own_moves(bo, game, "west")[:20]

    assert retry(ada, game, scored) != retry(bo, game, by_bo)
    assert refusal(ada, game, unscored) == (403, "not_scored")
    assert refusal(ada, strict, scored) == (403, "no_hints")
    assert refusal(cy, game, scored) == (403, "watching")
    assert refusal(outsider, game, scored) == (404, "no_such")
    for move in (scored, by_the_bot, {"data": {"turn": 10**30}}):
        assert refusal(bo, game, move) == (400, "not_your_move")


def test_a_retry_does_not_show_which_card_the_opponents_passed_back(ada):
    def record_of_the_retry(bounced):
        script = Script({"south": ada}, nil_pass=2, blind_nil=False).bid(3, 0, 3, 4)
        east, west = (script.state.hand.cards[seat] for seat in ("east", "west"))
        script.do(PassCards("east", (east[0], east[bounced]), by="bot"))
        script.do(PassCards("west", (west[0], east[bounced]), by="bot"))
        game = store(script.until(2, "bidding").record())
        ada.post(f"{(again := retry(ada, game, own_moves(ada, game)[-1]))}/leave")
        events = ada.get(f"{again}/record")["events"]
        return [each["data"]["cards"] for each in events if each["type"] == "cards_passed"]

    assert len(record_of_the_retry(1)) == 2
    assert record_of_the_retry(1) == record_of_the_retry(2)


def test_undo_replaces_the_game_and_keeps_its_options_and_later_deals(ada):
    options = {"seed": "again", "deals": [{}, {}, {"south": ["AS"]}], "turn_seconds": 600}
    whole, undone = (ada.solo(mode="practice", rules={"max_hands": 4}, **options) for _ in "12")
    play_on(undone, lambda state: state.hand_number == 2 and len(state.hand.played) > 20)

    game = retry(ada, undone, own_moves(ada, undone)[-3])

    assert (ada.get(undone)["status"], ada.get(undone)["end_reason"]) == ("abandoned", "replaced")
    assert ada.get(game)["turn_seconds"] == 600
    rows = [[row["teams"] for row in play_on(each).scoresheet] for each in (whole, game)]
    assert rows[0][1:] == rows[1]
    assert len(rows[1]) == 3


def test_undo_counts_toward_no_limit_on_games_unless_the_old_one_was_over(
    ada, settings, monkeypatch
):
    first = game = ada.solo(mode="practice", dealer="east")
    settings.RATE_LIMITS = True
    for name in ("NEW_GAMES", "UNFINISHED_GAMES"):
        monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=1))

    for tricks in (1, 2, 3):
        ada.post(f"{game}/bids", tricks=tricks)
        game = retry(ada, game, {"data": {"turn": 1}})

    assert ada.get(game)["you"]["can_bid_blind"]
    assert ada.refusal("POST", f"{first}/retry", {"turn": 1}) == (409, "limit_reached")


def test_a_retry_of_a_board_is_sealed_until_its_tournament_closes(nobody, dice_boards, clock):
    ada, operator = register(nobody, "ada"), with_key(nobody)
    play_on(board := start_board(ada, hold(ada, ada.found_club(), boards=1)))
    replaced = retry(ada, board, own_moves(ada, board)[-1])
    undone = retry(ada, replaced, own_moves(ada, replaced)[-1])
    play_on(undone)
    copies = [replaced, undone, "/games/" + ada.post(f"{undone}/rematch")["id"]]

    assert {operator.send("GET", f"/service{game}").status_code for game in copies} == {404}
    assert follow(operator)[0] == operator.all_of("/service/games") == []
    clock.advance(days=3)
    settle()

    assert {operator.send("GET", f"/service{game}").status_code for game in copies} == {200}
    told = [each["game"] for each in follow(operator)[0] if each["mode"] == "practice"]
    assert sorted(told) == sorted(game[-36:] for game in copies[:2])

"""Claiming and conceding, through the API."""

import pytest

from games.repair.audit import audit_game
from tests.api.conftest import nobody
from tests.features.leagues.night import Night, game_of
from tests.features.ratings.rated import by_seat, play
from tests.support.boards import hold, start_board
from tests.support.play import game_id, run_bots
from tests.support.queueing import rated_game, registered

__all__ = ["nobody"]  # which holds every answer to the schema
SPADES = [f"{rank}S" for rank in "23456789TJQKA"]


def outcome(player, game):
    view = player.get(game)
    assert audit_game(game_id(game)).fault == ""
    return view["status"], view["end_reason"], view["winner"]


def test_a_claim_scores_the_hand_and_may_be_sent_twice(ada):
    game = ada.solo(mode="practice", dealer="east", deals=[{"south": SPADES}])
    assert ada.refusal("POST", f"{game}/claim") == (409, "wrong_phase")
    ada.post(f"{game}/bids", tricks=13)
    run_bots(game)
    assert ada.get(game)["you"]["can_claim"]

    view = ada.post(f"{game}/claim", turn=5)

    assert (view["hand_number"], view["scoresheet"][0]["tricks_won"]["south"]) == (2, 13)
    assert ada.post(f"{game}/claim", turn=5) == view
    assert ada.refusal("POST", f"{game}/plays", {"card": "AS", "turn": 5}) == (409, "stale_turn")
    assert outcome(ada, game) == ("active", None, None)


def test_a_solo_game_is_conceded_at_once_and_counts_as_a_loss(ada):
    game = ada.solo()

    view = ada.post(f"{game}/concede")

    assert outcome(ada, game) == ("finished", "conceded", "east_west")
    assert ada.post(f"{game}/concede") == view
    assert {"games": 1, "wins": 0, "left": 0}.items() <= ada.get("/me/stats").items()


def test_an_offer_waits_for_the_partner_and_lapses_at_the_next_deal(ada, bo, cy, club):
    game = ada.duo(club, bo)
    offered = ada.post(f"{game}/concede", hand_number=1)
    assert (bo.get(game)["seats"]["south"]["conceding"], offered["you"]["can_concede"]) == (
        True,
        False,
    )
    assert ada.post(f"{game}/concede") == offered
    assert cy.reason("POST", f"{game}/concede") == (403, "watching")

    play(game, lambda state: state.hand_number == 2)
    assert bo.refusal("POST", f"{game}/concede", {"hand_number": 1}) == (409, "stale_turn")
    assert not bo.post(f"{game}/concede")["seats"]["south"]["conceding"]
    ada.post(f"{game}/concede")

    assert outcome(ada, game) == ("finished", "conceded", "east_west")


@pytest.mark.parametrize(("offers", "status"), [("stayer", "finished"), ("leaver", "active")])
def test_only_those_who_have_not_left_need_offer(ada, bo, club, offers, status):
    game = ada.duo(club, bo)
    (ada if offers == "stayer" else bo).post(f"{game}/concede")

    bo.post(f"{game}/leave")

    assert outcome(ada, game)[0] == status


def test_it_is_refused_before_the_deal_and_on_a_board(ada, club, dice_boards):
    board = start_board(ada, hold(ada, club))

    assert ada.refusal("POST", f"{ada.table()[0]}/concede") == (409, "wrong_phase")
    assert ada.reason("POST", f"{board}/concede") == (403, "shared_deal")
    assert not ada.get(board)["you"]["can_concede"]


def test_a_rated_game_is_conceded_after_two_hands_as_a_plain_loss(nobody, clock, casual_queue):
    players = registered(nobody, 4)
    seats = by_seat(game := rated_game(players), players)
    play(game, lambda state: len(state.scoresheet) == 1)
    assert seats["west"].reason("POST", f"{game}/concede") == (403, "too_early_to_concede")
    assert not play(game, lambda state: len(state.scoresheet) == 2).over

    for seat in ("west", "south", "east"):
        view = seats[seat].post(f"{game}/concede")

    assert outcome(seats["west"], game) == ("finished", "conceded", "north_south")
    assert (view["forfeits"], set(view["rating_basis"].values())) == ([], {"result"})
    assert view["rating_changes"]["west"] < 0 < view["rating_changes"]["south"]
    [listed] = seats["west"].all_of("/games")
    assert (listed["rated"], listed["rating_change"]) == (True, view["rating_changes"]["west"])
    assert seats["west"].post("/queue", preset="quick", rated=True)["status"] == "waiting"


def test_a_conceded_match_keeps_its_point_difference(ada, club):
    cup = Night(ada, club, 2, "swiss", rules={})
    [match] = cup.open(1)
    cup.ready(match)
    scores = play(game_of(match), lambda state: state.scoresheet).scores

    for player in cup.players[cup.pairs[1]]:
        player.post(f"{game_of(match)}/concede")

    margin = scores["north_south"] - scores["east_west"]
    assert margin
    assert cup.standings("wins", "point_difference") == [(0, 1, margin), (1, 0, -margin)]

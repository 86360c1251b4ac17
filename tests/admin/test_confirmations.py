"""Each confirmation is read, and then held to what happens."""

import pytest

from clubs.models import Report
from games.engine.seats import partner_of
from games.features.ratings.models import RatingChange
from tests.admin.desk import CLUBS, GAMES, PLAYERS, REPORTS, TICKETS, id_of, text
from tests.admin.tables import first_event, mid_hand, tamper
from tests.features.ratings.rated import by_seat, play, under_way
from tests.support.boards import hold, start_board
from tests.support.queueing import rated_game, registered, seat_of
from tests.support.quick import state_of


@pytest.fixture
def four(nobody, clock, casual_queue):
    return registered(nobody, 4)


def confirm(desk, path, action, thing, **answers):
    """Take the action, and give the words that came before it."""
    asked = text(desk.choose(path, action, thing).text)
    desk.act(path, action, thing, **answers)
    return asked


def rated(game):
    changes = RatingChange.objects.filter(game=id_of(game)).exclude(change=0)
    return {str(each.player_id): each.change for each in changes}


def test_ending_a_rated_game_rates_nobody_if_nobody_forfeited(manager, four):
    game = rated_game(four)
    play(game, under_way)
    before = [each.get("/me/stats") for each in four]

    assert "no rating changes" in confirm(manager, GAMES, "end", game)

    assert rated(game) == {}
    assert [each.get("/me/stats") for each in four] == before
    assert "over already" in text(manager.choose(GAMES, "end", game).text)


@pytest.mark.parametrize("pairs", [0, 1])
def test_ending_a_rated_game_rates_only_the_forfeiter_that_it_names(manager, four, pairs):
    quitter, game = four[0], rated_game(four, pairs=pairs)
    quitter.patch("/me", display_name="Quinn")
    play(game, under_way)
    seat = seat_of(quitter, game).title()
    quitter.post(f"{game}/leave")

    asked = confirm(manager, GAMES, "end", game)

    assert list(rated(game)) == [quitter.id]
    assert rated(game)[quitter.id] < 0
    assert f"for a forfeit: Quinn ({seat}). No other rating changes." in asked
    assert quitter.get("/me/stats")["left"] == 1


def test_ending_a_board_uses_it_up_and_shows_no_card(manager, ada, club, dice_boards):
    tournament = hold(ada, club)
    game = start_board(ada, tournament)

    assert "board is used up, and its cards stay sealed" in confirm(manager, GAMES, "end", game)

    assert manager.get(f"{GAMES}{id_of(game)}/events/").status_code == 403
    assert ada.post(f"{tournament}/play")["tournament"]["board"] == 2


def test_a_damaged_game_is_hidden_from_its_players_and_not_from_staff(manager, ada):
    game = mid_hand(ada)
    tamper(game, first_event(game, "card_played").seq, hash="0" * 64)

    assert "they cannot open it" in confirm(manager, GAMES, "set_aside", game)

    assert ada.send("GET", game).is_error
    assert manager.listed(GAMES) == {id_of(game)}
    assert "cannot be ended" in text(manager.choose(GAMES, "end", game).text)


def test_deactivating_warns_of_the_forfeit_that_follows(manager, four):
    player, game = four[0], rated_game(four)
    play(game, under_way)
    seat = seat_of(player, game)

    asked = confirm(manager, PLAYERS, "deactivate", player)

    assert f"They will forfeit Game {id_of(game)[:8]}" in asked
    assert seat in play(game, lambda state: state.over or state.forfeits, absent=[seat]).forfeits


@pytest.mark.parametrize("by_report", [False, True])
def test_suspending_warns_of_the_forfeit_that_comes_at_once(manager, four, by_report):
    player, game = four[0], rated_game(four)
    play(game, under_way)
    seat, filed = seat_of(player, game), four[1].post("/reports", player=player.id, reason="abuse")

    path, thing = (REPORTS, filed) if by_report else (PLAYERS, player)
    asked = confirm(manager, path, "suspend", thing, reason="Shouted")

    assert f"They forfeit Game {id_of(game)[:8]}" in asked
    assert seat in state_of(game).forfeits


@pytest.mark.parametrize("action", ["deactivate", "sign_out", "erase"])
def test_who_is_shut_out_leaves_the_queue(manager, dee, action):
    dee.post("/queue", rated=True)

    assert "the queue" in confirm(manager, PLAYERS, action, dee)

    assert manager.listed(TICKETS, status="waiting") == set()


def test_signing_a_guest_out_says_which_account_is_lost(manager, ada, dee):
    asked = text(manager.choose(PLAYERS, "sign_out", ada, dee).text)

    assert asked.count("A guest, who loses") == 1
    assert "Ada A guest, who loses the account for good." in asked


def test_erasing_names_the_forfeit_and_the_game_that_ends(manager, four):
    first, game = four[0], rated_game(four)
    play(game, under_way)
    partner = by_seat(game, four)[partner_of(seat_of(first, game))]
    filed = partner.post("/reports", player=first.id, reason="abuse")

    asked = confirm(manager, PLAYERS, "erase", first)
    assert f"They forfeit Game {id_of(game)[:8]}" in asked
    assert "the open reports of them are kept" in asked
    assert Report.objects.get(pk=filed["id"]).outcome == "open"
    assert "ends, as their partner has forfeited" in confirm(manager, PLAYERS, "erase", partner)

    assert rated(game)[first.id] < 0
    assert partner.id not in rated(game)


def test_removing_an_email_and_identities_signs_nobody_out(manager, dee):
    assert "devices stay signed in" in confirm(manager, PLAYERS, "drop_other_ways_in", dee)
    assert dee.get("/me")


def test_resetting_a_name_says_if_it_is_not_the_one_reported(manager, ada, bo):
    filed = ada.post("/reports", player=bo.id, reason="name")
    bo.patch("/me", display_name="Robert")

    assert "who has changed it from “Bo”" in confirm(manager, REPORTS, "reset_name", filed)
    assert bo.get("/me")["display_name"] == f"Player {bo.player['tag']}"


def test_archiving_shuts_a_clubs_tournaments_and_tables_but_not_its_games(
    manager, ada, bo, cy, club
):
    tournament, game = hold(ada, club), ada.duo(club, bo)
    _, code = ada.table(club=club["id"])

    asked = confirm(manager, CLUBS, "archive", club)

    assert "its tournaments, start a board, or open or join a table" in asked
    assert bo.refusal("POST", f"{tournament}/play") == (404, "not_found")
    assert cy.refusal("POST", f"/tables/{code}/join") == (422, "not_a_member")
    assert bo.post(f"{game}/look")["status"] == "active"

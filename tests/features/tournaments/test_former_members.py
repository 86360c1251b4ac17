"""Entrants who are banned from the club, removed from it, or leave it."""

import pytest

from clubs.membership.clubs import archive_club, reopen_club
from games.features.tournaments import closing
from games.models import Game
from games.repair import audit
from tests.admin.desk import Desk, text
from tests.features.tournaments.playing import close, finish, rows, score, set_pars
from tests.support.boards import hold, start_board
from tests.support.play import game_id


def ban(owner, club, player):
    owner.delete(f"/clubs/{club['id']}/members/{player.id}?ban=true")


@pytest.mark.parametrize("how", ["banned", "removed", "left"])
def test_their_board_stops_and_they_are_unranked(ada, bo, club, event, how):
    score(ada, event, 10)
    score(bo, event, 99)
    game = start_board(bo, event)
    set_pars(event, 0, 0)
    assert [row[0] for row in rows(ada, event)] == ["bo_", "ada"]

    member = f"/clubs/{club['id']}/members/{bo.id}"
    (bo if how == "left" else ada).delete(member + "?ban=true" * (how == "banned"))

    view = bo.get(game)
    assert (view["status"], view["end_reason"]) == ("abandoned", "removed_from_club")
    assert (rows(ada, event), ada.get(event)["ranked"]) == ([("ada", 1, 1, 50, 10)], 1)
    assert [row["score"] for row in ada.all_of(f"{event}/boards/1")] == [10]
    assert audit.audit_game(game_id(game)).ok


def test_one_who_comes_back_plays_on_unranked(ada, bo, club, event, clock):
    start_board(bo, event)
    ban(ada, club, bo)
    ada.delete(f"/clubs/{club['id']}/bans/{bo.id}")
    bo.post("/clubs/join", code=club["join_code"])

    finish(bo, event)
    close(clock)

    shown = bo.get(event)
    assert [each["outcome"] for each in shown["your_boards"]] == ["stopped", "finished"]
    assert (shown["you"]["rank"], rows(ada, event)) == (None, [])
    assert audit.audit_features([]) == []
    staff = Desk("root", superuser=True)
    assert "Out of the club, 1 of 2" in text(staff.html("/admin/tournaments/entrant/"))


def test_a_ban_touches_only_that_clubs_unclosed_tournaments(ada, bo, club, clock):
    past = hold(ada, club, boards=1)
    score(bo, past, 10)
    close(clock)
    daily = f"/tournaments/{bo.get('/tournaments/daily')['id']}"
    game = start_board(bo, daily)

    ban(ada, club, bo)

    assert bo.get(game)["status"] == "active"
    assert [rows(ada, each)[0][:2] for each in (past, daily)] == [("bo_", 1)] * 2


def test_a_removal_that_is_refused_stops_nothing(ada, club, event):
    game = start_board(ada, event)

    assert ada.refusal("DELETE", f"/clubs/{club['id']}/members/{ada.id}") == (409, "last_owner")

    assert (ada.get(game)["status"], ada.get(event)["you"]["rank"]) == ("active", 1)


def test_a_damaged_board_does_not_shield_its_player(ada, bo, club, event):
    Game.objects.filter(pk=game_id(start_board(bo, event))).update(log_hash="0" * 64, snapshot="")

    ban(ada, club, bo)

    assert rows(ada, event) == []


def test_a_ban_between_two_steps_of_the_close_reaches_the_final_standings(
    ada, bo, club, event, clock, monkeypatch
):
    monkeypatch.setattr(closing, "STORED_A_TURN", 2)
    score(ada, event, 10)
    score(bo, event, 99)
    set_pars(event, 0, 0)
    clock.advance(days=3)
    closing.advance()

    ban(ada, club, bo)
    close(clock)

    assert (ada.get(event)["status"], rows(ada, event)) == ("closed", [("ada", 1, 1, 50, 10)])


def test_an_archived_clubs_tournament_closes_with_its_ranks(ada, club, event, clock):
    score(ada, event, 10)
    archive_club(club_id=club["id"])
    assert ada.refusal("POST", f"{event}/play") == (404, "not_found")

    close(clock)
    reopen_club(club_id=club["id"], owner=None)

    assert (ada.get(event)["status"], ada.get(event)["you"]["rank"]) == ("closed", 1)

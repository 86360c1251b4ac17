"""House rules, and changing, deleting and cancelling a club's tournament."""

import pytest

from clubs.models import ClubChange
from games.features.tournaments import closing
from games.features.tournaments.models import Board
from games.repair import audit
from tests.admin.desk import Desk, page, text
from tests.api.world import everything_stored
from tests.features.tournaments.playing import close, finish, rows
from tests.features.webhooks.conftest import deliver, listen, outbox, receiver
from tests.support.boards import hold, in_days, play_board, settle, start_board
from tests.support.play import game_id

__all__ = ["deliver", "listen", "outbox", "receiver"]
pytestmark = pytest.mark.once


def test_house_rules_go_on_top_of_the_preset_for_entrants_and_par(ada, club, clock):
    chosen = {"jokers": True, "nil_points": 500, "bag_penalty": 0}
    event = hold(ada, club, boards=1, preset="whiz", rules=chosen)

    game = play_board(ada, event)
    settle()

    rules = ada.get(event)["rules"]
    assert (chosen | {"bidding": "whiz", "max_hands": 1}).items() <= rules.items()
    par = f"/games/{ada.get(f'{event}/boards/1')['par_game']}"
    assert ada.get(game)["rules"] == ada.get(par)["rules"] == rules
    assert audit.audit_game(game_id(game)).ok


def test_all_of_it_can_be_changed_until_somebody_enters(ada, bo, club, event, clock):
    changed = ada.patch(
        event, name="Cup", boards=3, rules={"jokers": True}, closes_at=in_days(5, clock.moment)
    )
    assert (changed["name"], changed["boards"], changed["rules"]["jokers"]) == ("Cup", 3, True)
    assert ada.patch(event) == changed == bo.get(event)
    later = ada.patch(event, preset="mirror", opens_at=in_days(4, clock.moment))
    assert (later["status"], later["rules"]["jokers"]) == ("upcoming", True)
    assert ada.patch(event, opens_at=None)["status"] == "open"

    close(clock)  # after the time that it had at first

    assert bo.post(f"{event}/play")["rules"] == later["rules"]
    assert ada.refusal("PATCH", event, {"name": "Vase"}) == (409, "tournament_entered")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"closes_at": "2001-01-01T00:00Z"}, "time_passed"),
        ({"opens_at": "9000-01-01T00:00Z"}, "closes_before_opening"),
        ({"closes_at": "9999-12-31T23:59:59Z"}, "open_too_long"),
        ({"preset": "whiz", "rules": {"min_contract": 4}}, "rules_conflict"),
        ({"club": None}, "unknown_field"),
    ],
)
def test_a_bad_change_is_refused_with_the_cause(ada, event, asked, cause):
    before = everything_stored()

    errors = ada.send("PATCH", event, {"boards": 5} | asked).json()["errors"]

    assert {each["reason_code"] for each in errors} == {cause}
    assert everything_stored() == before


def test_one_that_nobody_entered_is_deleted(ada, club, event):
    ada.delete(event)

    assert ada.refusal("GET", event) == ada.refusal("DELETE", event) == (404, "not_found")
    assert not Board.objects.exists()
    assert ClubChange.objects.latest("pk").words == "Deleted the tournament “Winter Cup”."


def test_one_that_somebody_entered_is_cancelled(receiver, deliver, ada, bo, club, event, clock):
    finish(ada, event)
    game = start_board(bo, event)

    for _ in range(2):
        ada.delete(event)

    assert bo.refusal("POST", f"{event}/play") == (409, "tournament_not_open")
    closing.advance()
    assert bo.get(game)["end_reason"] == "tournament_cancelled"
    for _ in ("at once", "once stored"):
        shown = ada.get(event)
        assert (shown["status"], shown["can_play"], shown["ranked"]) == ("cancelled", False, 0)
        assert (shown["you"]["rank"], shown["you"]["played"], rows(ada, event)) == (None, 1, [])
        close(clock)
    listed = [
        len(ada.all_of("/tournaments", club=club["id"], status=status))
        for status in ("open", "closed", "cancelled")
    ]
    assert (listed, Board.objects.exclude(par_game=None).count()) == ([0, 0, 1], 0)
    assert (audit.audit_features([]), audit.audit_game(game_id(game)).ok) == ([], True)
    deliver()
    assert receiver.accepted("tournament.cancelled") == [{"tournament": event[-36:]}]
    assert receiver.accepted("tournament.closed") == []
    staff = Desk("root", superuser=True)
    assert "Cancelled" in text(staff.html(page("/admin/tournaments/tournament/", event)))
    assert "Cancelled, 1 of 2" in text(staff.html("/admin/tournaments/entrant/"))


def test_neither_the_daily_nor_final_standings_can_be_touched(ada, club, event, clock):
    empty = hold(ada, club)
    start_board(ada, event)
    close(clock)
    daily = f"/tournaments/{ada.get('/tournaments/daily')['id']}"

    assert ada.refusal("DELETE", daily) == ada.refusal("PATCH", daily, {}) == (403, "forbidden")
    assert ada.refusal("DELETE", event) == (409, "tournament_not_open")
    assert ada.refusal("PATCH", empty, {}) == (409, "tournament_not_open")

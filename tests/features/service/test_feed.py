"""The feed gives every game that is over, once, in order."""

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games.features.service import feed
from games.features.service.models import FeedEntry
from games.models import Game
from tests.features.tournaments.playing import close, finish
from tests.support.boards import hold
from tests.support.logs import stored, triggers_lifted
from tests.support.operator import arrange, follow
from tests.support.quick import play_on


def ended(player):
    game = player.solo()
    player.post(f"{game}/leave")
    return game


def games_in(results):
    return [f"/games/{each['game']}" for each in results]


def test_games_come_in_the_order_that_they_ended(operator, ada):
    empty = operator.get("/service/results")
    assert (empty["results"], empty["next"]) == ([], None)
    long, _ = ada.solo(), ada.solo()
    games = [ended(ada) for _ in range(4)]

    results, cursor = follow(operator, empty["cursor"], limit=3)
    assert games_in(results) == games
    assert follow(operator, cursor) == ([], cursor)
    ada.post(f"{long}/leave")
    assert games_in(follow(operator, cursor)[0]) == [long]


def test_a_result_has_the_records_events_if_asked(operator, users):
    game = arrange(operator, users[0], rules={"max_hands": 1}, metadata={"quest": 1})
    play_on(game)

    [result], _ = follow(operator, events="true")

    record, view = users[0].get(f"{game}/record"), users[0].get(game)
    assert result.pop("events") == record["events"]
    assert result["log_hash"] == record["events"][-1]["hash"]
    assert result["scores"] == {team: each["score"] for team, each in view["teams"].items()}
    assert (result["rules"], result["metadata"]) == (view["rules"], {"quest": 1})
    assert follow(operator)[0] == [result]


def test_a_seat_has_a_sitter_for_each_spell(operator, ada, bo, cy):
    game, code = ada.table(rules={"max_hands": 2})
    bo.post(f"/tables/{code}/join", seat="west")
    ada.post(f"{game}/start")
    bo.post(f"{game}/leave")
    cy.post(f"/tables/{code}/join", seat="west")
    play_on(game)

    [result], _ = follow(operator)

    spells = [(each["seat"], each["player"], each["left"]) for each in result["sitters"]]
    assert spells == [("south", ada.id, False), ("west", bo.id, True), ("west", cy.id, False)]
    assert result["players"]["west"] == cy.id


def test_a_void_game_comes_once_more(operator, ada):
    first, second = ended(ada), ended(ada)
    before, cursor = follow(operator)

    for _ in range(2):
        operator.post(f"/service{first}/void", reason="A test")

    assert follow(operator, cursor)[0] == [before[0] | {"void": True}]
    assert games_in(follow(operator)[0]) == [first, second, first]


def test_a_board_is_hidden_until_its_tournament_closes(operator, ada, club, clock, dice_boards):
    event = hold(ada, club, boards=1)
    board, later = finish(ada, event), ended(ada)
    results, cursor = follow(operator, events="true")

    assert games_in(results) == [later]
    assert [each["id"] for each in operator.all_of("/service/games")] == [later[-36:]]
    for path in ("", "/events", "/stream", "/record"):
        assert operator.reason("GET", f"/service{board}{path}") == (404, "no_such")
    close(clock)

    results, _ = follow(operator, cursor, events="true")
    assert games_in(results).count(board) == 1
    assert len(results) == Game.objects.filter(mode="duplicate").count()
    assert all(each["events"] and each["scores"] for each in results)
    assert operator.reason("POST", f"/service{board}/void", {"reason": "x"}) == (403, "shared_deal")


def test_a_cursor_outlives_the_secret_key_and_not_a_restore(operator, ada, settings):
    ended(ada)
    _, kept = follow(operator)
    with transaction.atomic():
        ended(ada)
        _, lost = follow(operator)
        transaction.set_rollback(True)
    settings.SECRET_KEY = "another" * 8

    assert operator.refusal("GET", f"/service/results?after={lost}") == (409, "cursor_lost")
    in_its_place = ended(ada)
    assert operator.refusal("GET", f"/service/results?after={lost}") == (409, "cursor_lost")
    assert games_in(follow(operator, kept)[0]) == [in_its_place]


def test_a_page_of_long_games_ends_early(operator, ada, monkeypatch):
    games = [ended(ada) for _ in range(3)]
    monkeypatch.setattr(feed, "EVENTS_IN_A_PAGE", stored(games[0]).count() + 1)

    assert games_in(operator.get("/service/results", events="true")["results"]) == games[:2]
    assert games_in(follow(operator, events="true")[0]) == games


def test_a_page_takes_as_many_statements_however_full_it_is(operator, ada):
    def statements():
        with CaptureQueriesContext(connection) as made:
            follow(operator)
        return len(made)

    ended(ada)
    few = statements()
    for _ in range(5):
        ended(ada)

    assert statements() == few


def test_a_damaged_log_comes_as_it_is_stored_and_does_not_stop_the_feed(operator, ada):
    games = [ended(ada), ended(ada)]
    with triggers_lifted():
        stored(games[0]).delete()

    results, _ = follow(operator, events="true")

    assert [len(each["events"]) for each in results] == [0, stored(games[1]).count()]


def test_audit_finds_a_game_that_the_feed_lacks_and_rebuild_adds_it(operator, ada, capsys):
    games = [ended(ada), ended(ada)]
    FeedEntry.objects.filter(position=2).delete()

    with pytest.raises((CommandError, SystemExit)):
        call_command("audit")
    assert f"{games[1][-36:]}: The feed lacks it" in "".join(capsys.readouterr())
    call_command("rebuild")

    assert games_in(follow(operator)[0]) == games
    call_command("audit")

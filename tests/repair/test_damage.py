"""A damaged log costs one game, and stays as evidence. Stale snapshots cost next to nothing."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from common.problems import Problem
from games.engine import snapshot
from games.models import Game, Standing
from games.repair import damage
from games.repair.audit import audit_game
from tests.admin.tables import finished, first_event, mid_hand, tamper
from tests.support.logs import row_of, stored, triggers_lifted
from tests.support.play import game_id
from tests.support.queries import recorded_queries


def run(*words):
    """Whether the command passed, and everything that it said."""
    said = StringIO()
    try:
        call_command(*map(str, words), stdout=said, stderr=said)
    except CommandError as error:
        return False, said.getvalue() + str(error)
    return True, said.getvalue()


DAMAGES = {
    "emptied": lambda data: {},
    "not an object": lambda data: [1],
    "well formed but changed": lambda data: data | {"tricks": (data["tricks"] + 1) % 14},
}


@pytest.fixture(params=DAMAGES)
def damaged(request, ada):
    game = mid_hand(ada)
    bid = first_event(game, "bid_made")
    tamper(game, bid.seq, data=DAMAGES[request.param](bid.as_json()["data"]))
    row_of(game).update(snapshot="")
    return game


def test_only_the_damaged_game_is_unavailable(ada, outsider, damaged):
    for method, path in (("GET", ""), ("POST", "/look"), ("GET", "/stream"), ("GET", "/replay")):
        assert ada.refusal(method, damaged + path) == (503, "unavailable")
        assert outsider.refusal(method, damaged + path) == (404, "not_found")

    other = ada.solo()

    assert {f"/games/{each['id']}" for each in ada.all_of("/games")} == {damaged, other}
    assert ada.send("DELETE", "/me").status_code == 204
    assert row_of(other).get().status == "abandoned"


def test_commands_report_it_and_go_on_to_the_rest(ada, damaged):
    sound = mid_hand(ada)
    row_of(sound).update(hand_number=9)

    passed, said = run("rebuild")

    assert not passed
    assert f"Game {game_id(damaged)}: left as it is. Its log is damaged at seq" in said
    assert not run("rebuild", "--accept-log", game_id(damaged))[0]
    assert audit_game(game_id(sound)).ok


def test_a_game_set_aside_leaves_lists_and_the_audit_says_so(ada, damaged):
    damage.set_aside(game_id=game_id(damaged))

    assert ada.all_of("/games") == []
    assert "set the game aside" in ada.send("GET", damaged).json()["detail"]
    passed, said = run("audit")
    assert passed
    assert said.endswith("none failed. 1 more is set aside.\n")
    assert not run("audit", game_id(damaged))[0]
    with pytest.raises(Problem, match="damaged"):
        damage.bring_back(game_id=game_id(damaged))


def test_a_game_comes_back_once_its_log_is_restored(ada):
    game = mid_hand(ada)
    view, bid = ada.get(game), first_event(game, "bid_made")
    with pytest.raises(Problem, match="passes its audit"):
        damage.set_aside(game_id=game_id(game))
    tamper(game, bid.seq, data={})
    damage.set_aside(game_id=game_id(game))

    tamper(game, bid.seq, data=bid.as_json()["data"])
    damage.bring_back(game_id=game_id(game))

    assert ada.get(game) == view
    assert len(ada.all_of("/games", status="active")) == 1
    assert audit_game(game_id(game)).ok


def cut_short(game):
    with triggers_lifted():
        stored(game).filter(seq=row_of(game).get().version).delete()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (cut_short, "Its log stops at seq"),
        (lambda game: row_of(game).update(log_hash="0" * 64), "No event in its log has the hash"),
    ],
)
def test_rebuild_leaves_the_evidence_unless_told_for_that_game(ada, spoil, words):
    game, other = mid_hand(ada), mid_hand(ada)
    spoil(game), spoil(other)
    evidence = list(Game.objects.order_by("pk").values())

    passed, said = run("rebuild")

    assert (passed, said.count(words)) == (False, 2)
    assert list(Game.objects.order_by("pk").values()) == evidence
    assert run("rebuild", "--accept-log", game_id(game))[0]
    assert [audit_game(game_id(each)).ok for each in (game, other)] == [True, False]


def test_rebuild_takes_ids_and_writes_only_what_differs(ada, bo):
    named, other, sound = finished(ada), finished(bo), finished(ada)
    Game.objects.exclude(pk=game_id(sound)).update(hand_number=99)
    Standing.objects.update(wins=99)

    assert run("rebuild", game_id(named), game_id(sound))[1].endswith("log: 1 changed.\n")
    assert [audit_game(game_id(each)).ok for each in (named, other)] == [True, False]
    run("rebuild")
    with recorded_queries() as queries:
        assert run("rebuild")[0]
    assert {query.split()[0] for query in queries} == {"SELECT"}


def test_after_a_new_snapshot_format_a_list_reads_no_log_and_a_game_reads_it_once(ada, monkeypatch):
    game = finished(ada)
    answers = ada.get("/games"), ada.get(game)
    monkeypatch.setattr(snapshot, "FORMAT", snapshot.FORMAT + 1)

    def read(path):
        with recorded_queries() as queries:
            answer = ada.get(path)
        return answer, sum("games_event" in query for query in queries)

    assert read("/games") == (answers[0], 0)
    assert [read(game), read(game)] == [(answers[1], 1), (answers[1], 0)]


def test_auditing_one_game_loads_no_other(ada):
    def queries_to_audit(game):
        with recorded_queries() as queries:
            assert audit_game(game_id(game)).ok
        return len(queries), sum("snapshot" in query for query in queries)

    first = finished(ada)
    alone = queries_to_audit(first)
    finished(ada), finished(ada)

    assert queries_to_audit(first) == alone == (alone[0], 1)

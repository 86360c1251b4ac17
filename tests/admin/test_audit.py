import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO
from uuid import UUID, uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F

from games.engine.events import chain_hash, plain
from games.management import selection
from games.models import Event, Game, Result, Standing
from games.repair import audit
from games.repair.audit import audit_game
from games.store import log
from tests.admin.tables import finished, first_event, mid_hand, play_on, tamper
from tests.support.logs import triggers_lifted
from tests.support.play import game_id


def run(*games):
    """Whether the command passed, and everything that it said."""
    said = StringIO()
    try:
        call_command("audit", *(game.rsplit("/")[-1] for game in games), stdout=said, stderr=said)
    except CommandError as error:
        return False, said.getvalue() + str(error)
    return True, said.getvalue()


def row(game):
    return Game.objects.filter(pk=game_id(game))


def fault(game):
    return audit_game(game_id(game)).fault


def test_sound_games_pass_at_every_stage(ada, bo, club):
    over, left = finished(ada), mid_hand(ada)
    ada.post(f"{left}/leave")
    ada.duo(club)
    play_on(ada.duo(club, bo, rules={"target_score": 100, "jokers": True}))
    mid_hand(bo)

    assert run() == (True, "Audited 5 games: none failed.\n")
    assert ada.get(over)["log_hash"] in run(over)[1]


def test_a_corrupt_game_is_named_and_the_rest_are_still_audited(ada):
    games = sorted(mid_hand(ada) for _ in range(3))
    bid = first_event(games[0], "bid_made")
    tamper(games[0], bid.seq, data=plain(bid.data) | {"by": "away"})
    tamper(games[2], 4, data=["not", "an", "object"])

    passed, said = run()

    assert not passed
    assert f"Game {game_id(games[0])}: seq {bid.seq}: The hash" in said
    assert f"Game {game_id(games[2])}: seq 4: " in said
    assert said.endswith("Audited 3 games: 2 failed.")
    assert run(games[1])[0]


def test_a_failed_audit_leaves_no_cursor_open(ada, monkeypatch):
    game, opened, cursor = mid_hand(ada), [], connection.chunked_cursor
    tamper(game, 1, hash="0" * 64)
    monkeypatch.setattr(connection, "chunked_cursor", lambda: opened.append(1) or cursor())

    assert fault(game).startswith("seq 1: ")
    assert not opened


def test_a_forger_who_recomputes_the_hashes_is_caught(ada):
    game = finished(ada)
    scored, link = first_event(game, "hand_scored"), str(game_id(game))
    with triggers_lifted():
        for event in [each.as_json() for each in log.events(game_id(game))]:
            if event["seq"] == scored.seq:
                event["data"]["teams"]["north_south"]["score"] += 50
            link = chain_hash(link, event)
            stored = Event.objects.filter(game=game_id(game), seq=event["seq"])
            stored.update(data=event["data"], hash=link)
    row(game).update(log_hash=link)

    assert fault(game).startswith(f"seq {scored.seq}: The score is wrong")


def test_a_log_that_lost_its_last_move_fails(ada):
    game = mid_hand(ada)
    last = row(game).get().version
    with triggers_lifted():
        Event.objects.filter(game=game_id(game), seq=last).delete()

    assert fault(game).startswith(f"seq {last}: The log stops")


def test_each_events_turn_column_is_checked(ada):
    game = mid_hand(ada)
    seq = first_event(game, "card_played").seq
    tamper(game, seq, turn=None)

    assert fault(game) == f"seq {seq}: Its turn column is not the turn in its data."


def test_every_column_of_the_row_is_checked(ada):
    game = mid_hand(ada)
    sound = row(game).get()
    moment = sound.created_at + timedelta(seconds=1)
    wrong = {
        "rules": sound.rules | {"target_score": 101},
        "summary": sound.summary | {"turn": None},
        "mode": "duo",
        "preset": "quick",
        "deuces": True,
        "jokers": True,
        "status": "finished",
        "winner": "east_west",
        "north_south_score": 1,
        "east_west_score": 1,
        "hand_number": 2,
        "turn_number": 1,
        "turn_player": uuid4(),
        "version": sound.version - 1,
        "log_hash": "0" * 64,
        "created_at": moment,
        "ended_at": moment,
        "due_at": moment + timedelta(days=99),
        "deadline": moment,
        "sweep_at": None,
    }
    for name, value in wrong.items():
        row(game).update(**{name: value})
        assert name in fault(game)
        sound.save()
    assert not fault(game)


def test_the_rows_beside_it_are_checked(ada, bo):
    game = finished(ada)
    sound = row(game).get()
    for rows, change, words in (
        (sound.sitters, {"player": bo.id}, "sitters"),
        (sound.sitters, {"unfinished": True}, "sitters"),
        (Result.objects, {"reason": "idle"}, "result"),
        (sound.figures, {"nils": 9}, "figures"),
    ):
        kept = rows.get()
        rows.update(**change)
        assert words in fault(game)
        kept.save()
    Result.objects.all().delete()
    assert "result" in fault(game)


def test_a_wrong_snapshot_fails_without_showing_a_card(ada):
    game = mid_hand(ada)
    sound = row(game).get()
    snapshot = json.loads(sound.snapshot)
    cards = snapshot["state"]["hand"]["cards"]
    cards["west"], cards["east"] = cards["east"], cards["west"]

    row(game).update(snapshot=json.dumps(snapshot))
    assert fault(game) == f"The stored snapshot differs from the log up to seq {sound.version}."
    row(game).update(snapshot=sound.snapshot[:-9])
    assert "cannot be read" in fault(game)


def test_a_wrong_scoresheet_fails(ada):
    game = finished(ada)
    sheet = json.loads(row(game).get().scoresheet)
    sheet[0]["teams"]["east_west"]["points"] += 1
    row(game).update(scoresheet=json.dumps(sheet))

    assert "scoresheet differs" in fault(game)


def test_a_dropped_older_or_earlier_snapshot_is_no_failure(ada):
    game = mid_hand(ada)
    earlier = row(game).get()
    play_on(game, lambda state: state.hand_number == 2)
    sound = row(game).get()
    for columns in (
        {"snapshot": ""},
        {"scoresheet": ""},
        {"snapshot": '{"format": 0, "state": {"long": "gone"}}'},
        {"snapshot": earlier.snapshot, "scoresheet": earlier.scoresheet},
    ):
        row(game).update(**columns)
        assert not fault(game), columns
        sound.save()


def test_standings_that_are_wrong_missing_or_unearned_fail(ada, bo):
    game = finished(ada)
    Standing.objects.update(bags=F("bags") + 1)
    assert f"player {ada.id} outside clubs give bags" in fault(game)
    assert not run(game)[0]

    Standing.objects.update(player=bo.id)
    passed, said = run()
    assert not passed
    assert f"player {ada.id} outside clubs give games as 0, but their games make it 1" in said
    assert f"player {bo.id} outside clubs give games as 1, but their games make it 0" in said


def test_missing_triggers_fail_even_with_no_games(db):
    with triggers_lifted():
        passed, said = run()

    assert not passed
    assert "games_event_no_update, games_event_no_delete" in said


@pytest.mark.parametrize(
    ("text", "words"), [("x\ny", "is not a game's id"), (str(UUID(int=7)), "There is no game")]
)
def test_a_bad_id_gets_one_line(db, text, words):
    passed, said = run(text)

    assert not passed
    assert words in said
    assert "\n" not in said


def test_progress_is_shown_and_batches_miss_no_game(ada, monkeypatch):
    monkeypatch.setattr(selection, "PROGRESS_EVERY", 2)
    monkeypatch.setattr(selection, "_BATCH", 2)
    for _ in range(5):
        ada.solo()

    assert run()[1] == "2 of 5 games\n4 of 5 games\nAudited 5 games: none failed.\n"


@pytest.mark.django_db(transaction=True)
def test_a_game_that_ends_between_any_two_reads_is_no_false_alarm(ada):
    def end(game):
        play_on(game)
        connection.close()

    def audit_with_an_ending_after(reads):
        game, queries = mid_hand(ada, rules={"target_score": 100}), []

        def meddle(execute, sql, *more):
            queries.append(sql)
            if len(queries) == reads + 1:
                with ThreadPoolExecutor(1) as elsewhere:
                    elsewhere.submit(end, game).result()
            return execute(sql, *more)

        with connection.execute_wrapper(meddle):
            assert not fault(game)
            assert not audit.audit_standings(Game.objects.get(pk=game_id(game)).creator_id)
        return len(queries) > reads

    reads = 0
    while audit_with_an_ending_after(reads):
        reads += 1
    assert reads >= 6

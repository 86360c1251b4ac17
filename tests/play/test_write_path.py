"""A move is one small transaction, and nobody hears of it until that commits."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.db import OperationalError, connection

from games import notify
from games.scheduling import schedule
from tests.support.logs import row_of, stored
from tests.support.play import game_id, plain_move
from tests.support.queries import recorded_queries
from tests.support.quick import move_for_person, play_on, state_of, to_bid, to_play

pytestmark = pytest.mark.django_db(transaction=True)


FAIL_AT_COMMIT = """
    CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION 'The disk is full.' USING ERRCODE = 'disk_full'; END $$;
    CREATE CONSTRAINT TRIGGER disk_full AFTER INSERT ON games_event
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION disk_full();
    CREATE CONSTRAINT TRIGGER disk_full AFTER INSERT ON games_invite
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION disk_full();
"""


@contextmanager
def failing_commits():
    """PostgreSQL refuses the commit itself, for a lone statement too. SQLite cannot be told to."""
    if connection.vendor == "sqlite":
        with patch.object(connection, "commit", side_effect=OperationalError("The disk is full.")):
            yield
        return
    connection.cursor().execute(FAIL_AT_COMMIT)
    try:
        yield
    finally:
        connection.cursor().execute("DROP FUNCTION disk_full CASCADE")


def uses_of_the_log(queries):
    """The word before each mention of the events' table: INTO writes, FROM and JOIN read."""
    text = " ".join(queries)
    return re.findall(r'(\w+)\s+"?games_event\b', text)


def test_a_failed_commit_is_neither_acknowledged_nor_broadcast(ada, told):
    game = ada.solo()
    play_on(game, to_bid("south"))
    before = ada.post(f"{game}/look")
    route, body = plain_move(before)
    told.changes.clear()

    with failing_commits():
        assert ada.refusal("POST", f"{game}/{route}", body) == (503, "unavailable")

    assert told.changes == []
    assert ada.get(game) == before
    assert stored(game).count() == before["version"]

    assert ada.post(f"{game}/{route}", **body)["version"] == before["version"] + 1
    assert [str(game_id(game)) in message for message in told.changes] == [True]


def test_a_failed_commit_leaves_no_table_invite_or_seat(ada, bo, club, told):
    empty, offered = ada.duo(club), ada.duo(club)
    invite = ada.post(f"{offered}/invites", player=bo.id)
    before = ada.all_of("/games"), bo.all_of("/invites")
    told.changes.clear()

    with failing_commits():
        assert ada.refusal("POST", "/games") == (503, "unavailable")
        assert ada.refusal("POST", f"{empty}/invites", {"player": bo.id}) == (503, "unavailable")
        assert bo.refusal("POST", f"/invites/{invite['id']}/accept") == (503, "unavailable")

    assert told.changes == []
    assert (ada.all_of("/games"), bo.all_of("/invites")) == before


def test_a_bot_whose_commit_fails_tells_nobody(ada, told):
    game = ada.solo()
    play_on(game, to_bid("south"))
    move_for_person(game)
    before = state_of(game)
    told.changes.clear()

    with failing_commits(), pytest.raises(OperationalError):
        schedule.play_due([game_id(game)])

    assert told.changes == []
    assert state_of(game) == before


def test_whoever_hears_of_a_move_can_already_read_it(ada, told):
    game = ada.solo()
    play_on(game, to_bid("south"))
    found = []

    def read_elsewhere():
        found.append((row_of(game).get().version, stored(game).count()))
        connection.close()

    with ThreadPoolExecutor(1) as other:
        notify.local_listeners.append(lambda message: other.submit(read_elsewhere).result())
        version = ada.post(f"{game}/bids", tricks=3)["version"]

    assert found == [(version, version)]


def test_a_move_is_acknowledged_though_telling_others_fails(ada, told):
    game = ada.solo()
    play_on(game, to_bid("south"))
    notify.local_listeners.append(lambda message: 1 / 0)

    assert ada.post(f"{game}/bids", tricks=3)["seats"]["south"]["bid"]["tricks"] == 3


def test_a_move_reads_no_events_and_takes_three_statements(ada, told):
    """The check of the token is counted."""
    game = ada.solo(rules={"target_score": 10_000})
    for position in (to_bid("south"), to_play("south"), lambda state: state.hand_number == 2):
        play_on(game, position)
        route, body = plain_move(ada.get(game))

        with recorded_queries() as queries:
            ada.post(f"{game}/{route}", **body)

        assert 0 < len(queries) <= (3 if connection.vendor == "postgresql" else 4), queries
        assert uses_of_the_log(queries) == ["INTO"]


def test_no_bot_or_person_reads_an_event_in_a_whole_hand(ada, told):
    game = ada.solo(rules={"target_score": 10_000})

    with recorded_queries() as queries:
        play_on(game, lambda state: state.hand_number == 2)

    assert set(uses_of_the_log(queries)) == {"INTO"}

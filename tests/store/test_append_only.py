"""The database itself refuses to change the log."""

import pytest
from django.core.management import call_command
from django.db import DatabaseError, IntegrityError, connection, transaction

from games.models import Event
from tests.support.logs import stored
from tests.support.quick import play_on, to_play

COLUMNS = "game_id, seq, type, at, data, hash, turn"
COPY = "SELECT game_id, seq, 'forged', at, data, hash, turn FROM games_event WHERE seq = 1"
CHANGES = [
    "UPDATE games_event SET type = 'forged'",
    "UPDATE games_event SET hash = '' WHERE seq = 2",
    "DELETE FROM games_event",
    "DELETE FROM games_event WHERE seq = 3",
    f"INSERT INTO games_event ({COLUMNS}) {COPY} "
    "ON CONFLICT (game_id, seq) DO UPDATE SET type = 'forged'",
]
#: REPLACE deletes what is in its way without firing a delete trigger.
REPLACES = [
    f"REPLACE INTO games_event ({COLUMNS}) {COPY}",
    f"REPLACE INTO games_event ({COLUMNS}) "
    "SELECT game_id, 999, type, at, data, hash, turn FROM games_event WHERE turn = 1",
]


@pytest.fixture
def game(ada):
    game = ada.solo()
    play_on(game, to_play("south"))
    return game


def assert_refused(game, sql):
    before = list(stored(game).values())
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        connection.cursor().execute(sql)
    assert list(stored(game).values()) == before


@pytest.mark.parametrize("sql", CHANGES)
def test_sql_cannot_change_an_event(game, sql):
    assert_refused(game, sql)


@pytest.mark.django_db(transaction=True)
def test_nor_can_the_statements_that_skip_row_triggers(game):
    for sql in REPLACES if connection.vendor == "sqlite" else ["TRUNCATE games_event"]:
        assert_refused(game, sql)


def test_a_game_with_events_cannot_be_deleted(game):
    def delete_games():
        connection.cursor().execute("DELETE FROM games_game")
        connection.check_constraints()

    with pytest.raises(IntegrityError), transaction.atomic():
        delete_games()


@pytest.mark.parametrize("clash", [{"turn": None}, {"seq": 999}], ids=["seq", "turn"])
def test_no_two_events_share_a_number(game, clash):
    move = stored(game).filter(turn=1).values(*COLUMNS.split(", ")).get()

    with pytest.raises(IntegrityError), transaction.atomic():
        Event.objects.bulk_create([Event(**move | clash)])


@pytest.mark.django_db(transaction=True)
def test_a_migrate_puts_lost_triggers_back(game):
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
            for (name,) in cursor.fetchall():
                cursor.execute(f"DROP TRIGGER {name}")
        else:
            cursor.execute("ALTER TABLE games_event DISABLE TRIGGER USER")
    assert stored(game).filter(seq=1).update(type="game_created") == 1

    call_command("migrate", verbosity=0)

    for sql in CHANGES:
        assert_refused(game, sql)


@pytest.mark.django_db
def test_no_migration_is_missing(capsys):
    call_command("makemigrations", "--check", "--dry-run")

    assert "No changes detected" in capsys.readouterr().out

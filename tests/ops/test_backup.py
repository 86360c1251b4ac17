"""A backup taken during play restores and audits clean, by the commands in the manual."""

import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.ops.manual import shell_blocks, type_in
from tests.support.client import Caller
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.server import Server, WebProcess, scratch_database

POSTGRES = os.environ.get("DATABASE_URL")


@pytest.mark.slow
def test_a_backup_taken_during_play_restores_audits_clean_and_plays_on(tmp_path):
    back_up, restore = shell_blocks("PostgreSQL" if POSTGRES else "SQLite")
    enough = threading.Event()

    with ExitStack() as stack:
        server = stack.enter_context(Server(tmp_path))
        ada = server.nobody.guest()
        games = [ada.solo(rules={"target_score": 10_000}) for _ in range(3)]

        def play(game):
            play_until(game, [ada], lambda view: enough.is_set(), bots=wait_for_bots)

        with ThreadPoolExecutor(len(games)) as pool:
            players = [pool.submit(play, game) for game in games]
            try:
                eventually(lambda: ada.get(games[-1])["phase"] == "playing")
                before = [ada.get(game) for game in games]
                type_in(back_up, tmp_path, server.env)
            finally:
                enough.set()
        for player in players:
            player.result()
        assert ada.get(games[0])["version"] > before[0]["version"]
        server.stop()

        restored = {"SPADES_DATA_DIR": str(tmp_path / "restored")}
        if POSTGRES:
            restored["DATABASE_URL"] = stack.enter_context(scratch_database(POSTGRES))
        said = type_in(
            restore, tmp_path, server.env | {"RESTORED_URL": restored.get("DATABASE_URL", "")}
        )
        assert "3 games: none failed" in said

        again = stack.enter_context(WebProcess("serve", tmp_path, server.env | restored))
        ada = Caller(again.nobody.http, ada.token)
        for game, view in zip(games, before, strict=True):
            assert (
                ada.get(f"{game}/replay", version=view["version"])["log_hash"] == view["log_hash"]
            )
        goal = ada.get(games[0])["turn"]["number"] + 8
        play_until(games[0], [ada], lambda view: view["turn"]["number"] > goal, bots=wait_for_bots)


def test_the_command_makes_a_private_file_and_overwrites_nothing(transactional_db, tmp_path):
    file = tmp_path / "it's a backup"
    if connection.vendor != "sqlite":
        with pytest.raises(CommandError, match="pg_dump"):
            call_command("backup", file)
        return

    call_command("backup", file)

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with pytest.raises(CommandError, match="File exists"):
        call_command("backup", file)
    assert file.read_bytes().startswith(b"SQLite format 3")

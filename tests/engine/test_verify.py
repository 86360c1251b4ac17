import json
import os
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.audit.record import MAX_BYTES
from games.engine.rules import MAX_HANDS
from games.management.commands.verify import Command
from tests.golden.records import load, path_of

RECORD = load("jokers")
TEXT = json.dumps(RECORD)
LAST_HASH = RECORD["events"][-1]["hash"]
ACCENTED = json.dumps(
    RECORD | {"players": RECORD["players"] | {"south": "Zoë"}}, ensure_ascii=False
)
WITHOUT_SETTINGS = """
import sys
from django.conf import settings
from games.management.commands.verify import Command
Command().run_from_argv(["spades-api", "verify", sys.argv[1]])
assert not settings.configured
"""


def verify(path):
    out = StringIO()
    call_command(Command(), str(path), stdout=out)
    return out.getvalue()


def complaint_about(path):
    with pytest.raises(CommandError) as raised:
        verify(path)
    assert "\n" not in str(raised.value)
    return str(raised.value)


def run_alone(path):
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-c", WITHOUT_SETTINGS, path]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def file(tmp_path):
    return tmp_path / "record.json"


def test_it_prints_the_last_hash_with_django_unconfigured():
    assert run_alone(path_of("jokers")) == (0, f"{LAST_HASH}\n", "")


def test_it_exits_1_naming_the_first_bad_seq(file):
    file.write_text(json.dumps(RECORD | {"events": RECORD["events"][:16]}))
    complaint = "CommandError: seq 17: The log stops before the game is over.\n"
    assert run_alone(file) == (1, "", complaint)


SAVED = {
    "byte-order mark": ACCENTED.encode("utf-8-sig"),
    "CRLF and tabs": json.dumps(RECORD, indent="\t").replace("\n", "\r\n").encode(),
    "keys sorted": json.dumps(RECORD, sort_keys=True).encode(),
    "escapes": TEXT.replace("south", "\\u0073outh").encode(),
    "PowerShell": f"{ACCENTED}\r\n".encode("utf-16"),
    "UTF-16 unmarked": ACCENTED.encode("utf-16-be"),
    "UTF-32": ACCENTED.encode("utf-32"),
}


@pytest.mark.parametrize("how", SAVED)
def test_it_reads_a_record_as_people_save_it(file, how):
    file.write_bytes(SAVED[how])
    assert verify(file) == f"{LAST_HASH}\n"


UNREADABLE = {
    "is empty": b"",
    "not text in UTF-8": ACCENTED.encode("cp1252"),
    "not JSON at line 1, column 1": b"<html>",
    "not JSON at line 2": f"{TEXT}\n{TEXT}".encode(),
    "NaN": b"[NaN]",
    "too long": b"9" * 5000,
    "nested too deeply": b"[" * 200_000,
    'key "tricks" twice': TEXT.replace('"tricks": 3', '"tricks": 9, "tricks": 3').encode(),
    "not a game record": b'{"status": 409, "code": "game_not_over"}',
    "format_version is unknown": json.dumps(RECORD | {"format_version": 2}).encode(),
    "must be a whole number": json.dumps(RECORD | {"format_version": True}).encode(),
    "game must be": json.dumps(RECORD | {"game": None}).encode(),
    "players must": json.dumps(RECORD | {"players": {}}).encode(),
    "events must be a list": json.dumps(RECORD | {"events": {}}).encode(),
}


@pytest.mark.parametrize("words", UNREADABLE)
def test_anything_else_gets_one_line(file, words):
    file.write_bytes(UNREADABLE[words])
    assert words in complaint_about(file)


def test_a_missing_file_or_a_folder(tmp_path):
    assert "No such file" in complaint_about(tmp_path / "no\nsuch.json")
    assert "Cannot read" in complaint_about(tmp_path)


def test_a_file_over_the_limit(file):
    with file.open("wb") as sparse:
        sparse.truncate(MAX_BYTES + 1)
    assert "over 128 MiB" in complaint_about(file)


def test_the_limit_fits_the_longest_game_deeply_indented_in_utf_16():
    two_hands = json.dumps(RECORD, indent=8).replace("\n", "\r\n").encode("utf-16")
    assert len(two_hands) / 2 * MAX_HANDS < MAX_BYTES

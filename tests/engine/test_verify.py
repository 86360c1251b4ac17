import json
import os
import subprocess
import sys
import tracemalloc
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.audit import reading
from games.audit.reading import LONGEST_VALUE, MAX_BYTES
from games.engine.policy import MAX_HANDS
from games.management.commands.verify import Command
from tests.engine.table import Table
from tests.golden.records import load, path_of

RECORD = load("jokers")
TEXT = json.dumps(RECORD)
LAST_HASH = RECORD["events"][-1]["hash"]
ACCENTED = json.dumps(
    RECORD | {"players": RECORD["players"] | {"south": "Zoë"}}, ensure_ascii=False
)
WITHOUT_SETTINGS = """
import sys
import tracemalloc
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


def run_alone(path, piped=None):
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-c", WITHOUT_SETTINGS, path]
    done = subprocess.run(command, env=env, input=piped, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def file(tmp_path):
    return tmp_path / "record.json"


def test_it_prints_the_last_hash_with_django_unconfigured():
    assert run_alone(path_of("jokers")) == (0, f"{LAST_HASH}\n", "")


def test_it_reads_a_pipe():
    assert run_alone("/dev/stdin", TEXT) == (0, f"{LAST_HASH}\n", "")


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
    "fields of a tool's own": json.dumps({"saved": [1, {}]} | RECORD).encode(),
    "long runs of space": TEXT.replace(": ", ":" + " " * 3 * LONGEST_VALUE, 2).encode(),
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
    'key "events" twice': f'{TEXT[:-1]}, "events": []}}'.encode(),
    "Expecting property name": f"{TEXT[:-1]},}}".encode(),
    "Expecting value": f"{TEXT[:-2]},]}}".encode(),
    "Unterminated string": TEXT[:-9].encode(),
    "Expecting ',' delimiter": TEXT[:-2].encode(),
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


HEAD = TEXT[: TEXT.index('"events"')]
#: How a file starts, what it then repeats, and what is said of it.
OVERSIZED = [
    ("[", "[],", "over 65,536 characters"),
    ("", "[],", "Extra data"),
    ("", "[", "nested too deeply"),
    ('{"game": "', "x", "column 10 is over 65,536 characters"),
    ('{"events": [', "{},", "seq 1: The entry here is not an event"),
    (HEAD + '"events": [', "[],", "seq 1: An event has exactly"),
    (HEAD + '"events": [{"seq": 1, "data": [', "0,", "over 65,536 characters"),
    (HEAD + '"events": [', "\n", "not JSON at line 12000001, column 1"),
]


@pytest.mark.parametrize(("start", "part", "words"), OVERSIZED, ids=range(len(OVERSIZED)))
def test_a_large_file_that_is_no_record_is_refused_in_little_memory(file, start, part, words):
    file.write_text(start + part * (12_000_000 // len(part)))
    tracemalloc.start()
    try:
        complaint = complaint_about(file)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert words in complaint
    assert peak < 5_000_000


def test_too_many_fields(file):
    file.write_text(json.dumps(dict.fromkeys(range(100), 0) | RECORD))
    assert "over 100 fields" in complaint_about(file)


def test_nesting_just_short_of_the_parsers_limit_gets_one_line_too(file):
    for depth in range(700, 1100, 20):
        file.write_text(
            TEXT.replace('"data": {', f'"data": {{"x": {"[" * depth}{"]" * depth}, ', 1)
        )
        assert complaint_about(file).startswith(("seq 1: ", "The file is nested too deeply"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_fault_is_placed_as_if_the_file_were_read_whole(file, monkeypatch, encoding):
    monkeypatch.setattr(reading, "LONGEST_VALUE", 2000)
    for indent in (None, 1):
        text = json.dumps(json.loads(ACCENTED), indent=indent, ensure_ascii=False)
        for at in range(len(text) // 7, len(text), len(text) // 7):
            broken = text[:at] + text[at:].replace(",", ";", 1).replace("}", "?", 1)
            file.write_text(broken, encoding)
            with pytest.raises(json.JSONDecodeError) as whole:
                json.loads(broken)
            assert f"line {whole.value.lineno}, column {whole.value.colno} " in complaint_about(
                file
            )


def test_a_pipe_is_not_read_past_the_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 2**20)
    endless = [sys.executable, "-c", "while True: print(' ' * 9999)"]
    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as writer:
        assert "MiB, which no record is" in complaint_about(f"/dev/fd/{writer.stdout.fileno()}")


@pytest.mark.slow
@pytest.mark.once
def test_the_longest_game_verifies_deeply_indented_in_utf_16(file):
    def overbid_or_play(table):
        return table.bid(13) if table.state.hand.phase == "bidding" else table.move()

    table = Table().finish(overbid_or_play)
    record = table.record()
    file.write_text(json.dumps(record, indent=8, sort_keys=True), "utf-16", newline="\r\n")

    assert table.state.hand.number == MAX_HANDS
    assert verify(file) == f"{record['events'][-1]['hash']}\n"


def test_the_limit_fits_the_longest_game_deeply_indented_in_utf_16():
    two_hands = json.dumps(RECORD, indent=8).replace("\n", "\r\n").encode("utf-16")
    assert len(two_hands) / 2 * MAX_HANDS < MAX_BYTES

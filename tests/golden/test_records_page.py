"""The examples in docs/records.md run as printed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.golden.records import load

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "records.md").read_text(encoding="utf-8")


def last_block(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[-1]


def output_of(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_the_shell_deals_what_the_page_and_the_record_show():
    printed = output_of("sh", "-c", last_block("sh"))
    assert printed == last_block("text")

    first, second = (e["data"] for e in load("jokers")["events"] if e["type"] == "hand_dealt")
    commitment, _, *cards = printed.split()
    hands = {seat: cards[i::4] for i, seat in enumerate(("west", "north", "east", "south"))}
    assert (commitment, hands) == (first["next_commitment"], second["hands"])


def test_the_python_example_reaches_the_hash_on_the_page():
    last_hash = load("jokers")["events"][-1]["hash"]
    assert output_of(sys.executable, "-c", last_block("python")).strip() == last_hash
    assert last_hash in last_block("console")

"""A late stream counts as an outage."""

import sys
from pathlib import Path

import pytest

from tests.support.play import eventually
from tests.support.server import Server
from tests.support.sse import stream


@pytest.mark.once
def test_nobody_is_timed_out_while_streams_are_late(tmp_path):
    with Server(tmp_path, [sys.executable, Path(__file__).with_name("held.py")]) as server:
        ada, hold = server.nobody.guest(), tmp_path / "hold"
        game = ada.solo(turn_seconds=8)

        def told():
            events = ada.all_of(f"{game}/events")
            marks = (each["data"].get("by") or each["type"] for each in events)
            return [each for each in marks if each in ("timeout", "clock_restarted")]

        hold.touch()
        with stream(ada, f"{game}/stream"):
            assert eventually(told) == ["clock_restarted"]
            hold.unlink()
            eventually(lambda: "timeout" in told(), 60)

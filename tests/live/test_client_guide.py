"""The example in docs/clients.md, run as printed."""

import re
import subprocess
import sys
from contextlib import contextmanager

from tests.live.unreliable import unreliable
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.restoring import plays_through_a_restore
from tests.support.server import ROOT, Server

(SOURCE,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.S)
PROGRAM = [sys.executable, "-I", "-S", "-u", "-c", SOURCE]


@contextmanager
def example(*arguments):
    """Start it, and give a function that waits for what it printed."""
    command = [*PROGRAM, *arguments]

    def printed():
        output, _ = child.communicate(timeout=180)
        assert child.returncode == 0, output
        return output

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}) as child:
        try:
            yield printed
        finally:
            child.kill()


def events_printed(output):
    return [(int(seq), kind) for seq, kind in re.findall(r"^(\d+) (\w+)$", output, re.M)]


def test_it_plays_a_solo_game_though_answers_are_lost_and_streams_cut(pushing):
    with (
        unreliable(pushing.port, lose_every=3, cut_after=20_000) as (url, faults),
        example(url) as printed,
    ):
        output = printed()

    events = events_printed(output)
    assert [seq for seq, _ in events] == list(range(1, len(events) + 1))
    assert events[-1][1] == "game_finished"
    assert re.search(r"finished - winner: (north_south|east_west)\n$", output)
    assert set(faults) == {"lost", "cut"}
    countdowns = [int(left) for left in re.findall(r"with (-?\d+) seconds left", output)]
    assert len(countdowns) >= 14
    assert all(0 < left <= 90 for left in countdowns)


def test_it_plays_on_after_a_restore(tmp_path):
    with Server(tmp_path) as server:
        plays_through_a_restore(server, [*PROGRAM, server.url], env={})


def test_it_waits_for_an_invite_and_plays_as_a_partner(pushing, ada):
    club = ada.found_club()
    game = ada.duo(club, rules={"target_score": 100})

    with example(pushing.url, club["join_code"]) as printed:
        members = f"/clubs/{club['id']}/members"
        (guest,) = eventually(lambda: [m for m in ada.all_of(members) if m["role"] == "member"])
        ada.post(f"{game}/invites", player=guest["player"]["id"])
        play_until(game, [ada], bots=wait_for_bots)
        output = printed()

    log = ada.all_of(f"{game}/events")
    assert events_printed(output) == [(event["seq"], event["type"]) for event in log]
    north = [event["data"] for event in log if event["data"].get("seat") == "north"]
    assert {data["by"] for data in north if "by" in data} == {"player"}

"""The schedule on the real server, with its own worker, sweeper and clock."""

from datetime import datetime, timedelta
from itertools import pairwise

from tests.support.play import eventually

LEAST_WAIT = {"timeout": timedelta(seconds=1), "bot": timedelta(milliseconds=300)}


def test_an_idle_player_is_timed_out_and_played_for_and_then_the_game_pauses(server):
    ada = server.nobody.guest("Ada")
    game = ada.solo(pace="fast", turn_seconds=1)

    eventually(lambda: ada.get(game)["seats"]["south"]["away"], 60)
    ada.patch(game, pace="instant")
    eventually(lambda: ada.get(game)["paused"], 60)

    events = ada.all_of(f"{game}/events")
    south = [each["data"] for each in events if each["data"].get("seat") == "south"]
    assert [data["by"] for data in south if "by" in data] == ["timeout"] * 2 + ["away"] * 12

    away = next(each["seq"] for each in events if each["type"] == "seat_away")
    turns = [each for each in events[:away] if each["type"] == "hand_dealt" or "by" in each["data"]]
    for before, move in pairwise(turns):
        waited = datetime.fromisoformat(move["at"]) - datetime.fromisoformat(before["at"])
        assert waited >= LEAST_WAIT[move["data"]["by"]], move

    resumed = ada.post(f"{game}/resume")
    eventually(lambda: ada.get(game)["turn"]["number"] > resumed["turn"]["number"])

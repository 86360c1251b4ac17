"""Whole games through the real server and its worker."""

from concurrent.futures import ThreadPoolExecutor

from tests.support import sse
from tests.support.play import play_until, wait_for_bots


def test_a_solo_game_is_played_to_500(server):
    ada = server.nobody.guest("Ada")
    game = ada.solo()

    view = play_until(game, [ada], bots=wait_for_bots)

    assert view["status"] == "finished"
    assert view["teams"][view["winner"]]["score"] >= 500
    events = ada.all_of(f"{game}/events")
    assert [event["seq"] for event in events] == list(range(1, view["version"] + 1))
    moves = [event["data"] for event in events if "by" in event["data"]]
    assert len(moves) == 56 * len(view["scoresheet"])
    assert {(move["seat"], move["by"]) for move in moves} == {
        ("south", "player"),
        ("west", "bot"),
        ("north", "bot"),
        ("east", "bot"),
    }


def test_a_partner_follows_a_whole_duo_game_on_the_stream(server):
    ada, bo = server.nobody.guest("Ada"), server.nobody.guest("Bo")
    game = ada.duo(ada.found_club(bo), bo, rules={"target_score": 100})

    with sse.stream(bo, f"{game}/stream", after=0) as messages, ThreadPoolExecutor() as pool:
        played = pool.submit(play_until, game, [ada, bo], bots=wait_for_bots)
        heard = sse.until(messages, lambda message: message.name == "end", heartbeats=12)

    assert played.result()["status"] == "finished"
    assert [each.data for each in heard if each.name is None] == bo.all_of(f"{game}/events")
    assert heard[-2] == ("view", None, bo.get(game))

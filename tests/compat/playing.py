"""Playing on against a real server's bots."""

import time

from tests.support.play import is_over, my_turn, plain_move, play_until, wait_for_bots

DAY = 86_400


def play_to(game, players, done):
    return play_until(game, players, done, bots=wait_for_bots)


def mid_trick(view):
    return my_turn(view) and bool(view["trick"]) and view["seats"]["west"]["card_count"] < 12


def finish(game, players, done=is_over, choose=plain_move):
    """Play to the end and give the last view, even where a short clock takes some of the turns."""
    give_up = time.monotonic() + 180
    while time.monotonic() < give_up:
        for player in players:
            view = player.get(game)
            if done(view):
                return view
            assert not is_over(view), f"{game} ended first."
            if view["you"] and view["seats"][view["you"]["seat"]]["away"]:
                _send(player, f"{game}/resume", {})
            elif my_turn(view):
                route, body = choose(view)
                _send(player, f"{game}/{route}", body)
        time.sleep(0.01)
    raise AssertionError(f"{game} stood still at {view['turn']}.")


def _send(player, path, body):
    answer = player.send("POST", path, body)
    assert answer.is_success or answer.json()["code"] in ("stale_turn", "game_over"), answer.text

"""Boards, whose results are secret for a time, and par's games, which have nobody at them."""

from tests.features.tournaments.playing import close, finish
from tests.features.webhooks.test_messages import NOBODY
from tests.support.boards import hold, start_board


def test_boards_and_the_close_are_told_of_but_no_result_and_no_par(
    clock, receiver, deliver, dice_boards, club, ada, bo
):
    event = hold(ada, club, boards=1)
    played, unfinished = finish(ada, event), start_board(bo, event)
    close(clock)
    deliver()

    started, ended = [], []
    for game, player, status, reason in (
        (played, ada, "finished", "max_hands"),
        (unfinished, bo, "abandoned", "tournament_closed"),
    ):
        players = NOBODY | {"south": player.id}
        started.append({"game": game[-36:], "mode": "duplicate", "club": None, "players": players})
        secret = dict.fromkeys(["winner", "scores", "log_hash"])
        ended.append(started[-1] | {"status": status, "reason": reason} | secret)
    for kind, expected in (("game.started", started), ("game.ended", ended)):
        heard = [{name: each[name] for name in expected[0]} for each in receiver.accepted(kind)]
        assert sorted(heard, key=lambda each: each != expected[0]) == expected
    assert receiver.accepted("tournament.closed") == [{"tournament": event[-36:]}]

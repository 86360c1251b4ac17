"""The same moves get the same answers from a board's bots, and no other bot ever stands in."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from games.bots import levels
from games.features.tournaments import boards
from games.features.tournaments.models import Board, Tournament
from games.models import Game
from games.play import thinking
from games.scheduling import schedule
from tests.features.tournaments.playing import finish
from tests.support.boards import Dice, hold, play_board, settle, start_board
from tests.support.play import eventually, game_id, is_over, play_until, run_bots, wait_for_bots
from tests.support.server import Server


def moves(viewer, game):
    made = [each["data"] for each in viewer.all_of(f"{game}/events") if "by" in each["data"]]
    return [(each["seat"], each.get("card", each.get("tricks"))) for each in made]


def copy_of(event, admin, club, *, secret):
    """Another tournament with the same deals."""
    other = hold(admin, club)
    for board in Board.objects.filter(tournament=game_id(event)):
        twin = Board.objects.filter(number=board.number, set_number=board.set_number)
        twin.filter(tournament=game_id(other)).update(seed=board.seed)
    Tournament.objects.filter(pk=game_id(other)).update(secret=secret)
    return other


def test_the_answers_follow_from_the_moves_and_the_tournaments_secret(ada, bo, club, event):
    hers = moves(ada, finish(ada, event))
    boards.bot_secret.cache_clear()
    secret = Tournament.objects.get().secret

    assert moves(bo, finish(bo, event)) == hers
    assert moves(bo, finish(bo, copy_of(event, ada, club, secret=secret))) == hers
    assert moves(bo, finish(bo, copy_of(event, ada, club, secret="another"))) != hers


def test_whoever_makes_pars_moves_gets_pars_score(ada, bo, event):
    finish(ada, event)
    settle()
    board = ada.get(f"{event}/boards/1")
    pars, game = moves(ada, f"/games/{board['par_game']}"), start_board(bo, event)

    for move in (move for seat, move in pars if seat == "south"):
        run_bots(game)
        route, field = ("plays", "card") if isinstance(move, str) else ("bids", "tricks")
        bo.post(f"{game}/{route}", **{field: move})
    run_bots(game)

    assert (moves(bo, game), bo.get(f"{event}/boards/1")["you"]["score"]) == (pars, board["par"])


def test_a_board_waits_while_the_expert_compiles(ada, bo, event, clock, monkeypatch, caplog):
    hers, compiled = moves(ada, finish(ada, event)), threading.Event()
    monkeypatch.setattr(levels, "warm_up", lambda names: compiled.wait(60))
    warming_up, game = thinking.warm_up(), start_board(bo, event)
    try:
        run_bots(game)

        assert (moves(bo, game), caplog.records) == ([], [])
        assert Game.objects.get(pk=game_id(game)).sweep_at > clock.moment
    finally:
        compiled.set()
        warming_up.join()
    play_until(game, [bo])
    assert moves(bo, game) == hers


def test_a_board_waits_while_the_expert_fails(ada, event, monkeypatch, caplog):
    class Raising(Dice):
        def bid(self, view, rng):
            raise RuntimeError("No idea.")

    monkeypatch.setattr(levels, "expert_for_points", Raising)
    game = start_board(ada, event)

    schedule.play_due([game_id(game)])

    assert moves(ada, game) == []
    assert [record.message for record in caplog.records] == ["A game could not be played"]


@pytest.mark.slow
@pytest.mark.once
def test_the_real_expert_answers_alike_under_load_and_in_a_new_process(tmp_path):
    def play(player, game, done):
        return play_until(game, [player], done, bots=wait_for_bots)

    with Server(tmp_path) as server:
        players = [server.nobody.guest() for _ in range(4)]
        club = players[0].found_club(*players[1:])
        event = hold(players[0], club, boards=1)
        games = [start_board(each, event) for each in players[:3]]
        eventually(lambda: moves(players[0], games[0]), 600)  # the expert may have to compile
        with ThreadPoolExecutor(3) as pool:
            ends = [lambda view: view["last_trick"], is_over, is_over]
            list(pool.map(play, players, games, ends))

        server.stop()
        server.start()

        play(players[0], games[0], is_over)
        games.append(play_board(players[3], event, bots=wait_for_bots))
        first, *others = map(moves, players, games)
        assert (len(first), others) == (56, [first] * 3)
        par = eventually(lambda: players[0].get(f"{event}/boards/1")["par_game"])
        assert moves(players[0], f"/games/{par}")[:3] == first[:3]
        assert server.run("audit").returncode == 0

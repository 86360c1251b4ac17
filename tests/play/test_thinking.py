"""A bot thinks without holding the table, and its failure costs the table nothing."""

import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from prometheus_client import REGISTRY

from games.bots import levels
from games.bots.players.casual import Casual
from tests.support.logs import moves_of, stored
from tests.support.play import game_id, plain_move, run_bots, work
from tests.support.quick import move_for_person, play_on, state_of, to_play
from tests.support.timing import deadline_of, time_out


class Raising(Casual):
    def play(self, view, rng):
        raise RuntimeError("No idea.")


class Cheating(Casual):
    def play(self, view, rng):
        return "BJ"


def use_as_expert(monkeypatch, bot):
    monkeypatch.setattr(levels, "bot_for", lambda level: bot if level == "expert" else Casual())


def fallbacks():
    return REGISTRY.get_sample_value("spades_bot_fallbacks_total", {"cause": "error"}) or 0


@pytest.mark.parametrize("expert", [Raising(), Cheating()], ids=["raises", "illegal card"])
def test_when_the_expert_fails_casual_moves(ada, monkeypatch, caplog, expert):
    use_as_expert(monkeypatch, Casual())
    game = ada.solo(bot_level="expert")
    play_on(game, to_play("south"))
    move_for_person(game)
    moved, counted = len(moves_of(game)), fallbacks()
    use_as_expert(monkeypatch, expert)

    state = play_on(game, lambda state: len(state.hand.played) >= 8)

    by_bots = [move for move in moves_of(game)[moved:] if move["by"] == "bot"]
    assert state.to_move == "south"
    assert fallbacks() - counted == len(by_bots) > 0
    errors = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert [record.game for record in errors] == [str(game_id(game))] * len(by_bots)


@pytest.fixture
def think_while(transactional_db, monkeypatch):
    """Run a game's task, and do something on another connection while its bot thinks."""

    def run(game, action):
        waiting = [action]

        class Interrupted(Casual):
            def play(self, view, rng):
                if waiting:
                    # If the task held the game's lock, this would never be answered.
                    other.submit(waiting.pop()).result(20)
                return super().play(view, rng)

        monkeypatch.setattr(levels, "bot_for", lambda level: Interrupted())
        work(game)
        assert not waiting

    with ThreadPoolExecutor(1) as other:
        yield run
        other.submit(lambda: connection.close()).result()


@pytest.fixture
def overdue(ada, clock):
    """A solo game in which South's time to play has just run out."""
    game = ada.solo(turn_seconds=30)
    play_on(game, to_play("south"))
    clock.moment = deadline_of(ada.get(game))
    return game


def test_a_cut_made_while_a_bot_thinks_is_kept_and_so_is_the_move(think_while, ada, overdue):
    before = state_of(overdue).version

    think_while(overdue, lambda: ada.post(f"{overdue}/cut", text="c0ffee"))
    work(overdue)

    written = stored(overdue).filter(seq__gt=before)
    assert [event.type for event in written[:2]] == ["deck_cut", "card_played"]


def test_a_person_who_moves_while_their_timeout_thinks_keeps_their_move(think_while, ada, overdue):
    route, body = plain_move(ada.get(overdue))

    think_while(overdue, lambda: ada.post(f"{overdue}/{route}", **body))

    assert moves_of(overdue)[-1] == body | {"seat": "south", "by": "player"}


def test_a_game_left_while_a_bot_thinks_stays_ended(think_while, ada, overdue):
    think_while(overdue, lambda: ada.post(f"{overdue}/leave"))

    assert stored(overdue).last().type == "game_abandoned"


def test_a_person_who_resumes_while_their_stand_in_thinks_keeps_their_turn(
    think_while, ada, overdue, clock
):
    time_out(overdue, clock, ada)
    ada.patch(overdue, pace="fast")
    while not (ada.get(overdue)["seats"]["south"]["away"] and state_of(overdue).to_move == "south"):
        clock.advance(seconds=31)
        run_bots(overdue)
    clock.advance(seconds=1)

    think_while(overdue, lambda: ada.post(f"{overdue}/resume"))

    assert stored(overdue).last().type == "seat_back"
    assert ada.get(overdue)["turn"]["seat"] == "south"

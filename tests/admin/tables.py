"""Games played straight through the services, which is quicker than through the API."""

from dataclasses import replace
from random import Random

from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.models import Event
from games.play.changes import locked
from games.store import log
from tests.support.logs import triggers_lifted
from tests.support.play import game_id


def play_on(game, done=lambda state: False):
    """Make every seat's moves until the state is `done` or the game is over. Gives the state."""
    with locked(game_id(game)) as table:
        while not (table.state.over or done(table.state)):
            move = take_turn(Casual(), table.state, Random())
            table.perform(replace(move, by="player") if move.by == "timeout" else move)
    return table.state


def finished(host, **settings):
    game = host.solo(rules={"target_score": 100}, **settings)
    play_on(game)
    return game


def mid_hand(host, **settings):
    """A game with five cards of its first hand played."""
    game = host.solo(**settings)
    play_on(game, lambda state: state.turn_number == 10)
    return game


def tamper(game, seq, **columns):
    """Change an event, as only somebody who can drop the triggers could."""
    with triggers_lifted():
        Event.objects.filter(game=game_id(game), seq=seq).update(**columns)


def first_event(game, kind):
    return next(event for event in log.events(game_id(game)) if event.type == kind)

"""Whole games between bots, through the real engine."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

from games.bots.turn import Bot, take_turn
from games.engine.commands import Command, CreateGame, TakeSeat
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.rules import Rules
from games.engine.seats import SEATS, Seat
from games.engine.settings import Settings
from games.engine.state import State


def play_game(bots: Mapping[Seat, Bot], rules: Rules, seed: int) -> Iterator[State]:
    """Each state of a game, from the first deal to the end.

    The seed fixes every deal whatever the bots do, since they draw from a stream of their own.
    """
    cards, minds = Random(f"cards {seed}"), Random(f"minds {seed}")
    chance = RandomChance(cards)

    def after(state: State, command: Command) -> State:
        return decide(state, command, at=0, chance=chance)[1]

    state = after(State(), CreateGame(Settings(rules=rules), cards.choice(SEATS)))
    # A game starts only once a person sits down. With them gone, every seat is a bot's.
    state = replace(after(state, TakeSeat("south", "host")), sitters=())
    while state.to_move is not None:
        yield state
        state = after(state, take_turn(bots[state.to_move], state, minds))
    yield state

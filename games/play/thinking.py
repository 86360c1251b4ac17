"""Get a move from the table's bot, whatever happens to it."""

import gc
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from uuid import UUID

from games import metrics
from games.bots import levels
from games.bots.turn import Bot, take_turn
from games.engine.commands import Move
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.settings import Settings
from games.engine.state import State
from games.hooks import Dealer

logger = logging.getLogger(__name__)

#: The levels that this process has yet to finish warming up.
_warming_up: set[str] = set()
#: Holds one permit to start the warm-up, in a process that has put it off.
_put_off = threading.Semaphore(0)


class NotReady(Exception):
    """The game must wait, as its bot is warming up and no other may stand in."""


def thinking_time(settings: Settings) -> int:
    """The milliseconds that a bot's move is stretched to, so that timing reveals no forced card."""
    return levels.LEVELS[settings.bot_level].thinking_millis.get(settings.pace, 0)


def think(game_id: UUID, state: State) -> tuple[Move, State]:
    """A legal move for the seat on turn, and a scratch copy of the state after it."""
    if state.terms.shared_deal:
        return _think_on_a_shared_deal(game_id, state)
    if state.settings.dice:
        return _think_by_the_dice(state)
    name: str = state.settings.bot_level
    while (fallback := levels.LEVELS[name].fallback) is not None:
        if name in _warming_up:
            metrics.BOT_FALLBACKS.labels("compiling").inc()
        else:
            try:
                # With no last resort, so that an illegal move is counted as its failure.
                return _try_out(bot := levels.bot_for(name), state, last_resort=bot)
            except Exception:
                logger.exception(
                    "The %s bot failed; %s moves", name, fallback, extra={"game": str(game_id)}
                )
                metrics.BOT_FALLBACKS.labels("error").inc()
        name = fallback
    return _try_out(levels.bot_for(name), state)


def warm_up() -> threading.Thread:
    """Warm the levels up in the background. Meanwhile their fallbacks move, so no table waits."""
    names = [name for name, level in levels.LEVELS.items() if level.needs_warm_up]

    def warm_up_each() -> None:
        for name in names:
            try:
                with _kept_from_the_collector():
                    levels.warm_up([name])
            except Exception:
                logger.exception("The %s bot could not be warmed up", name)
            finally:
                _warming_up.discard(name)

    _warming_up.update(names)
    thread = threading.Thread(target=warm_up_each, name="warm-up", daemon=True)
    thread.start()
    return thread


def warm_up_on_demand() -> None:
    """Put the warm-up off until `is_ready` is first asked."""
    _warming_up.update(name for name, level in levels.LEVELS.items() if level.needs_warm_up)
    _put_off.release()


def is_ready(name: str) -> bool:
    if _put_off.acquire(blocking=False):
        warm_up()
    return name not in _warming_up


@contextmanager
def _kept_from_the_collector() -> Iterator[None]:
    """numba makes so many objects that a full collection of them stops every thread for 0.4 s."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, 10**6)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(young, middle, old)


def _think_on_a_shared_deal(game_id: UUID, state: State) -> tuple[Move, State]:
    """Every entrant must meet the same opponents, so the same moves get the same answers."""
    if state.settings.bot_level in _warming_up:
        raise NotReady
    secret = next(filter(None, (dealer.bot_secret(game_id) for dealer in Dealer.all())), None)
    return _try_out(levels.expert_for_points(), state, secret and f"{secret}:{state.turn_number}")


def _think_by_the_dice(state: State) -> tuple[Move, State]:
    """The same moves get the same answers, even after an undo, which numbers the turns afresh."""
    settings, hand = state.settings, state.dealt
    if settings.bot_level in _warming_up:
        raise NotReady
    moves = len(hand.bids) + len(hand.passes) + len(hand.played) + len(hand.trick)
    seed = f"{settings.dice}:{state.hands_dealt}:{moves}"
    return _try_out(levels.bot_for(settings.bot_level), state, seed)


def _try_out(bot: Bot, state: State, seed: str | None = None, **more: Bot) -> tuple[Move, State]:
    rng = Random(seed)  # with none, by the system; never from the deal
    move = take_turn(bot, state, rng, **more)
    return move, decide(state, move, at=state.at, chance=RandomChance(rng))[1]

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
from games.bots.turn import Bot, BotFailed, take_turn
from games.engine.commands import Move
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.seats import partner_of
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
    names = levels.LEVELS.keys() & {settings.bot_level, settings.partner_level}
    millis = (levels.LEVELS[name].thinking_millis.get(settings.pace, 0) for name in names)
    return max(millis, default=0)


def level_on_turn(state: State) -> str:
    partners_a_person = partner_of(state.dealt.to_move) in state.present
    return (partners_a_person and state.settings.partner_level) or state.settings.bot_level


def think(game_id: UUID, state: State, *, is_late: bool = False) -> tuple[Move, State]:
    """A legal move for the seat on turn, and a scratch copy of the state after it."""
    if state.terms.shared_deal:
        return _think_on_a_shared_deal(game_id, state)
    name, seed = level_on_turn(state), _seed_by_the_dice(state)
    if name not in levels.LEVELS:  # its package has been uninstalled
        metrics.BOT_FALLBACKS.labels("unavailable").inc()
        name = "casual"
    if seed and name in _warming_up:
        raise NotReady
    if is_late and not seed and (quicker := levels.LEVELS[name].when_late):
        metrics.BOT_FALLBACKS.labels("late").inc()
        name = quicker
    while (fallback := levels.LEVELS[name].fallback) is not None:
        cause, about = "compiling", {"game": str(game_id)}
        try:
            if name not in _warming_up:
                # With no last resort, so that an illegal move is counted as its failure.
                return _try_out(bot := levels.bot_for(name), state, seed, last_resort=bot)
        except BotFailed as failure:
            if (cause := failure.cause) != "unavailable":  # which follows a failure that was logged
                logger.warning(
                    "The %s bot failed: %s; %s moves", name, failure, fallback, extra=about
                )
        except Exception:
            cause = "error"
            logger.exception("The %s bot failed; %s moves", name, fallback, extra=about)
        metrics.BOT_FALLBACKS.labels(cause).inc()
        name = fallback
    return _try_out(levels.bot_for(name), state, seed)


def warm_up() -> threading.Thread:
    """Warm the levels up in the background. Meanwhile their fallbacks move, so no table waits."""
    names = [name for name, level in levels.LEVELS.items() if level.searches]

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
    _warming_up.update(name for name, level in levels.LEVELS.items() if level.searches)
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


def _seed_by_the_dice(state: State) -> str | None:
    """The same moves get the same answers, even after an undo, which numbers the turns afresh."""
    dice, hand = state.settings.dice, state.dealt
    moves = len(hand.bids) + len(hand.passes) + len(hand.played) + len(hand.trick)
    return f"{dice}:{state.hands_dealt}:{moves}" if dice else None


def _try_out(bot: Bot, state: State, seed: str | None = None, **more: Bot) -> tuple[Move, State]:
    rng = Random(seed)  # with none, by the system; never from the deal
    move = take_turn(bot, state, rng, **more)
    return move, decide(state, move, at=state.at, chance=RandomChance(rng))[1]

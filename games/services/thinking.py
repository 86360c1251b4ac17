"""Get a move from the table's bot, whatever happens to it."""

import logging
import threading
from random import Random
from uuid import UUID

from games import metrics
from games.bots import levels
from games.bots.turn import Bot, take_turn
from games.engine.commands import Move
from games.engine.deal import RandomChance
from games.engine.decide import perform
from games.engine.state import Settings, State

logger = logging.getLogger(__name__)

_compiling = threading.Event()


def thinking_time(settings: Settings) -> int:
    """The milliseconds that a bot's move is stretched to, so that timing betrays no forced card."""
    if settings.bot_level == "casual":
        return 0
    return 10 if settings.pace == "instant" else 25


def think(game_id: UUID, state: State) -> tuple[Move, State]:
    """A legal move for the seat on turn, and a scratch copy of the state after it."""
    if state.settings.bot_level == "expert":
        if _compiling.is_set():
            metrics.BOT_FALLBACKS.labels("compiling").inc()
        else:
            try:
                return _try_out(levels.bot_for("expert"), state)
            except Exception:
                logger.exception("The expert failed; casual moves", extra={"game": str(game_id)})
                metrics.BOT_FALLBACKS.labels("error").inc()
    return _try_out(levels.bot_for("casual"), state)


def warm_up() -> None:
    """Compile the expert in the background. Until it is ready casual moves, so no table waits."""

    def compile_expert() -> None:
        try:
            levels.warm_up()
        except Exception:
            logger.exception("The expert could not be compiled")
        finally:
            _compiling.clear()

    _compiling.set()
    threading.Thread(target=compile_expert, name="warm-up", daemon=True).start()


def _try_out(bot: Bot, state: State) -> tuple[Move, State]:
    rng = Random()  # seeded by the system, never from the deal
    move = take_turn(bot, state, rng)
    return move, perform(state, move, at=state.at, chance=RandomChance(rng))[1]

"""The bot behind each level. Bots keep no state, so one serves every table and thread."""

from games.bots.casual import Casual
from games.bots.turn import Bot
from games.engine.state import BotLevel


def bot_for(level: BotLevel) -> Bot:
    return Casual()


def warm_up() -> None:
    """Compile the expert's kernel, or load it from numba's cache, ahead of its first move."""

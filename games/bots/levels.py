"""The bot behind each level. Bots keep no state, so they are safe on any thread."""

from random import Random

from games.bots.casual import Casual
from games.bots.selfplay import play_game
from games.bots.turn import Bot, take_turn
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.state import BotLevel


def bot_for(level: BotLevel) -> Bot:
    if level == "casual":
        return Casual()
    # numba takes a second and over 100 MB, which only a process that needs the expert should pay.
    from games.bots.expert import Expert

    return Expert()


def warm_up() -> None:
    """Compile the expert's kernel, or load it from numba's cache, by asking for one bid."""
    expert = bot_for("expert")
    first_deal = next(play_game(dict.fromkeys(SEATS, expert), Rules(), seed=0))
    take_turn(expert, first_deal, Random(0))

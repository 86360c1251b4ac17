"""Moving the frozen clock to the moments that matter to a game."""

from datetime import datetime, timedelta

from tests.support.logs import stored
from tests.support.play import run_bots, work
from tests.support.quick import state_of

MILLISECOND = timedelta(milliseconds=1)


def deadline_of(view):
    return datetime.fromisoformat(view["turn"]["deadline"])


def last_time(game):
    return stored(game).last().at


def step_at(game, clock, moment):
    """Run a task at `moment`, and give the events that it wrote."""
    before, clock.moment = state_of(game), moment
    work(game)
    return list(stored(game).filter(seq__gt=before.version))


def time_out(game, clock, reader):
    """Let the clock run out on whoever has the turn, and the bots follow."""
    clock.moment = deadline_of(reader.get(game))
    run_bots(game)
    clock.moment = last_time(game)

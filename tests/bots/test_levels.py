"""A level is one entry in the registry: tables, the warm-up and the arena all follow it."""

import json
from io import StringIO
from typing import get_args

import pytest
from django.core.management import call_command

from games.bots.levels import LEVELS, Level
from games.bots.players.casual import Casual
from games.engine.settings import Pace, Settings
from games.management.commands.arena import Command
from games.play import thinking


class Bold(Casual):
    """Casual never bids 13 on an ordinary hand, so the bid shows who moved."""

    def bid(self, view, rng):
        return 13


@pytest.fixture
def bold(monkeypatch):
    level = Level(Bold, fallback="casual", thinking_millis={"normal": 40})
    monkeypatch.setitem(LEVELS, "bold", level)


@pytest.mark.parametrize("name", LEVELS)
def test_each_level_names_real_paces_and_fallbacks_that_end(name):
    assert set(LEVELS[name].thinking_millis) <= set(get_args(Pace))
    chain = [name]
    while fallback := LEVELS[chain[-1]].fallback:
        assert fallback not in chain
        chain.append(fallback)
    assert not LEVELS[chain[-1]].searches


@pytest.mark.parametrize(
    ("level", "millis"),
    [("casual", [0, 0, 0]), ("expert", [25, 25, 10]), ("bold", [40, 0, 0])],
)
def test_a_move_is_stretched_as_its_level_says(bold, level, millis):
    tables = [Settings(bot_level=level, pace=pace) for pace in ("normal", "fast", "instant")]
    assert [thinking.thinking_time(settings) for settings in tables] == millis


def test_a_new_level_plays_in_the_arena_and_is_in_its_help(bold):
    out = StringIO()
    call_command("arena", "casual", "bold", "--games=1", "--workers=1", "--json", stdout=out)

    _, side = json.loads(out.getvalue())["sides"]
    assert (side["name"], side["set_rate"]) == ("bold", 1)
    assert "master, bold" in Command().create_parser("spades-api", "arena").format_help()

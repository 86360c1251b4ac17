"""`spades-api advise`: a hint for each position on standard input, with no database."""

import json
import signal
import sys
from argparse import SUPPRESS
from random import Random
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.bots.advice.hints import hint, show_hint
from games.bots.advice.positions.form import BadPosition, read_position
from games.bots.advice.positions.replay import view_of
from games.bots.levels import LEVELS, bot_for
from games.bots.outside.bot import Outside
from games.bots.turn import BotFailed
from games.engine.events import Json

#: In characters. The longest position has under 8,000.
LONGEST_LINE = 65_536
#: A line that runs on for so many more is taken to have no end.
ENDLESS = 2**30


class Command(BaseCommand):
    help = "Read one position a line, as JSON, and answer each with a hint or an error."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.usage = SUPPRESS  # so that a bad argument gets one line
        parser.add_argument(
            "--level", choices=list(LEVELS), default="expert", help="default: expert"
        )
        parser.add_argument("--seed", metavar="S", type=int, default=0, help="default: 0")

    def handle(self, *args: Any, level: str, seed: int, **options: Any) -> None:
        # Like any filter, end quietly on Ctrl-C or when the reader goes away.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        with open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False) as lines:
            while line := lines.readline(LONGEST_LINE + 1):
                if len(line.removesuffix("\n")) > LONGEST_LINE:
                    why = f"The line is over {LONGEST_LINE:,} characters, which no position is."
                    self._give({"error": why})
                    _skip_rest_of_line(lines)
                elif position := line.lstrip("\ufeff").strip():
                    self._give(answer(position, level, seed))

    def _give(self, answer: Json) -> None:
        self.stdout.write(json.dumps(answer))
        self.stdout.flush()


def _skip_rest_of_line(lines: IO[str]) -> None:
    for _ in range(ENDLESS // LONGEST_LINE):
        part = lines.readline(LONGEST_LINE)
        if not part or part.endswith("\n"):
            return
    raise CommandError(f"A line has no end after {ENDLESS:,} characters. Give one position a line.")


def answer(line: str, level: str, seed: int) -> Json:
    """Each line starts from the seed, so its answer does not depend on the lines before it."""
    try:
        view = view_of(read_position(line))
        if isinstance(bot := bot_for(level), Outside):
            bot.wait_until_ready()
        return show_hint(hint(view, Random(seed), level))
    except BadPosition as error:
        return {"error": str(error)}
    except BotFailed as failure:
        return {"error": f"The {level} bot failed: {failure}."}

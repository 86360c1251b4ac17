import json
from argparse import SUPPRESS, ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.bots.arena.match import Match, Side, parse_side, usable_cores
from games.bots.arena.report import as_text, summarise
from games.bots.levels import LEVELS
from games.engine.rules import Rules


class Command(BaseCommand):
    help = "Play bot level A against B, each seed from both sides, and report how they did."
    # It reads no settings and no database, so it runs where Django is not configured.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.usage = SUPPRESS  # so that a bad argument gets one line
        side = f"{', '.join(LEVELS)}, or two joined by '+' for mixed partners"
        parser.add_argument("a", metavar="A", type=_side, help=side)
        parser.add_argument("b", metavar="B", type=_side, help="the other side")
        parser.add_argument("--games", metavar="N", type=_count, default=100, help="default: 100")
        parser.add_argument("--seed", metavar="S", type=int, default=0, help="the first seed")
        parser.add_argument("--deuces", action="store_true", help="deuces are the top trumps")
        parser.add_argument("--jokers", action="store_true", help="play with both jokers")
        parser.add_argument("--workers", metavar="N", type=_count, help="default: one per core")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        rules = Rules(deuces=options["deuces"], jokers=options["jokers"])
        match = Match((options["a"], options["b"]), options["games"], options["seed"], rules)
        games = match.play(options["workers"] or usable_cores())
        try:
            # `disable=None` shows the bar only on a terminal.
            played = list(tqdm(games, total=match.games, unit="game", leave=False, disable=None))
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        summary = summarise(match, played)
        self.stdout.write(json.dumps(summary) if options["json"] else as_text(summary))


def _side(text: str) -> Side:
    try:
        return parse_side(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)

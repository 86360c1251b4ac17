import json
from argparse import SUPPRESS, ArgumentTypeError
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.bots.arena.match import Match, usable_cores
from games.bots.arena.report import as_text, summarise
from games.bots.arena.sides import Side, parse_side
from games.bots.levels import LEVELS
from games.bots.turn import BotFailed
from games.engine.presets import PRESETS, check_options, choose_rules
from games.engine.rules import Rules


class Command(BaseCommand):
    help = "Play bot level A against B, each seed from both sides, and report how they did."
    # It reads no settings and no database, so it runs where Django is not configured.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.usage = SUPPRESS  # so that a bad argument gets one line
        side = f"{', '.join(LEVELS)}, exec:COMMAND, or two joined by '+' for mixed partners"
        parser.add_argument("a", metavar="A", type=_side, help=side)
        parser.add_argument("b", metavar="B", type=_side, help="the other side")
        parser.add_argument("--games", metavar="N", type=_count, default=100, help="default: 100")
        parser.add_argument("--seed", metavar="S", type=int, default=0, help="the first seed")
        parser.add_argument(
            "--preset", choices=list(PRESETS), default="standard", help="default: standard"
        )
        parser.add_argument(
            "--rules", metavar="JSON", type=_options, default={}, help="options over the preset's"
        )
        parser.add_argument("--deuces", action="store_true", help="deuces are the top trumps")
        parser.add_argument("--jokers", action="store_true", help="play with both jokers")
        parser.add_argument("--workers", metavar="N", type=_count, help="default: one per core")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        rules = _rules(options)
        match = Match((options["a"], options["b"]), options["games"], options["seed"], rules)
        games = match.play(options["workers"] or usable_cores())
        try:
            # `disable=None` shows the bar only on a terminal.
            played = list(tqdm(games, total=match.games, unit="game", leave=False, disable=None))
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        except BotFailed as failure:
            raise CommandError(f"{failure}.", returncode=2) from None
        summary = summarise(match, played)
        self.stdout.write(json.dumps(summary) if options["json"] else as_text(summary))


def _rules(arguments: dict[str, Any]) -> Rules:
    options = dict(arguments["rules"])
    for flag in ("deuces", "jokers"):
        if arguments[flag] and not options.setdefault(flag, True):
            raise CommandError(f"--{flag} contradicts --rules, which turns it off.", returncode=2)
    rules = choose_rules(options, arguments["preset"])
    if found := rules.contradiction:
        raise CommandError(found.detail, returncode=2)
    return rules


def _options(text: str) -> dict[str, Any]:
    try:
        options = msgspec.json.decode(text, type=dict[str, Any])
        check_options(options)
    except (ValueError, RecursionError) as error:
        raise ArgumentTypeError(f"not a JSON object of rule options: {error}") from None
    return options


def _side(text: str) -> Side:
    try:
        return parse_side(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)

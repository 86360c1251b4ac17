"""Run a package's bot as a program: python -m games.bots.outside.host MODULE:NAME."""

import os
import sys
import traceback
from pkgutil import resolve_name
from random import Random

import msgspec

from games.bots.advice.explaining import show_move
from games.bots.advice.positions.form import read_position
from games.bots.advice.positions.replay import view_of
from games.bots.outside.bot import GREETING
from games.bots.turn import move_of


def main(name: str) -> None:
    # Whatever the bot prints goes to the log, and not among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    bot = resolve_name(name)()
    for line in sys.stdin.buffer:
        try:
            # Seeded by the position, so that a practice game with a `seed` repeats.
            move = (
                None
                if line.strip() == GREETING
                else move_of(bot, view_of(read_position(line.decode())), Random(line))
            )
            answer = msgspec.json.encode(show_move(move))
        except Exception as error:
            traceback.print_exc()
            answer = msgspec.json.encode({"error": repr(error)})
        answers.write(answer + b"\n")


if __name__ == "__main__":
    main(sys.argv[1])

"""How fast `spades-api audit` is, and whether its memory grows with the number of games.

    .venv/bin/python -m benchmarks.audit

It uses scratch SQLite databases. Speed is in CPU time, as that depends less on other load.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

MANAGE = Path(__file__).parents[1] / "manage.py"
ROUNDS = 5
GAMES_A_PLAYER = 10
#: Among the short games one in this many is finished, so that there are standings to check.
FINISHED_EVERY = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", type=int, default=40, help="games to 500, for the speed")
    parser.add_argument("--few", type=int, default=100, help="short games, for the first peak")
    parser.add_argument("--many", type=int, default=10_000, help="short games, for the second")
    counts = parser.parse_args()
    for name in ("DATABASE_URL", "REDIS_URL", "SPADES_ENV"):
        os.environ.pop(name, None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "spades_api.settings"

    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPADES_DATA_DIR"] = f"{folder}/whole"
        events = apart(fill, counts.whole, True)
        audit, replay = apart(time_audit_and_replay)
        print(f"{counts.whole} whole games of {events // counts.whole} events on average:")
        print(f"  audit   {counts.whole / audit:6.1f} games/s ({events / audit:,.0f} events/s)")
        print(f"  replay  {counts.whole / replay:6.1f} games/s")
        print(f"  An audit costs {audit / replay:.1f} replays.", flush=True)

        os.environ["SPADES_DATA_DIR"] = f"{folder}/short"
        for count in (counts.few, counts.many):
            events = apart(fill, count, False)
            print(f"{count:,} short games, {events:,} events: peak {peak_mib(count):.1f} MiB")


def apart(job: Callable[..., Any], *arguments: Any) -> Any:
    """Django stays out of this process, because a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=set_up) as pool:
        return pool.submit(job, *arguments).result()


def set_up() -> None:
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)


def fill(count: int, whole: bool) -> int:
    """Play games until there are `count`, and give the number of events."""
    from clubs.models import Player
    from common.db import write_transaction
    from games.demo.scripted import ScriptedGame
    from games.engine.commands import Leave
    from games.engine.rules import Rules
    from games.engine.settings import Settings
    from games.models import Event, Game

    settings = Settings(bot_level="casual", rules=Rules(target_score=500 if whole else 100))
    start = datetime.now(UTC) - timedelta(days=1)
    with write_transaction():
        for place, number in enumerate(range(Game.objects.count(), count)):
            if place % GAMES_A_PLAYER == 0:
                player = Player.objects.create(display_name=f"Player {number}")
            sitting = ScriptedGame(None, settings, [player], start)
            if whole or number % FINISHED_EVERY == 0:
                sitting.finish()
            else:
                sitting.play(moves=8)
                sitting.perform(Leave("south"))
                sitting.save()
    return Event.objects.count()


def time_audit_and_replay() -> list[float]:
    """The median CPU seconds of each, taken in turns."""
    from django.core.management import call_command

    from games.engine.evolve import replay
    from games.models import Game
    from games.store import log

    def audit_all() -> None:
        call_command("audit", stdout=StringIO())

    def replay_all() -> None:
        for game_id in Game.objects.values_list("pk", flat=True):
            replay(log.events(game_id))

    rounds = [(cpu_seconds(audit_all), cpu_seconds(replay_all)) for _ in range(ROUNDS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def cpu_seconds(job: Callable[[], None]) -> float:
    before = time.process_time()
    job()
    return time.process_time() - before


def peak_mib(count: int) -> float:
    """The peak resident memory of the real command."""
    command = [sys.executable, str(MANAGE), "audit", "--verbosity", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        said = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    if said != f"Audited {count} games: none failed.\n":
        sys.exit(f"The audit did not pass: {said}")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    main()

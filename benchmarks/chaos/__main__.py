"""Kill, freeze, restore and mislead every part while tables play. Exits 1 on a broken promise."""

import argparse
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.chaos.faults import FAULTS, KNOWN
from benchmarks.chaos.run import Plan, run


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"of: {', '.join(KNOWN)}")
    parser.add_argument("--tables", type=int, default=Plan.tables, help=f"default: {Plan.tables}")
    asked = parser.parse_args()
    if unknown := [name for name in asked.faults if name not in KNOWN]:
        parser.error(f"no fault is called {', '.join(unknown)}")
    if asked.tables < 1:
        parser.error("--tables must be 1 or more")
    plan = Plan(
        asked.tables, tuple(asked.faults or FAULTS), alerts=bool(shutil.which("prometheus"))
    )
    if not plan.alerts:
        print("The alerts are not checked, since `prometheus` is not on PATH.")

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the servers are stopped
    folder = Path(tempfile.mkdtemp(prefix="spades-chaos-"))
    if broken := run(plan, folder):
        sys.exit("\n".join(["BROKEN:", *broken, f"The processes' logs are in {folder}."]))
    shutil.rmtree(folder)
    print("Every promise held.")


if __name__ == "__main__":
    main()

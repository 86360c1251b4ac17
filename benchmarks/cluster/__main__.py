"""Break a cluster of network namespaces while tables play. Exits 1 on a broken promise."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.cluster.faults import FAULTS, KNOWN
from benchmarks.cluster.run import run
from benchmarks.speed.options import Skipped
from tests.support.postgres import postgres_programs

PACKAGES = {
    "ip": "iproute2",
    "unshare": "util-linux",
    "haproxy": "haproxy",
    "etcd": "etcd-server",
    "redis-server": "redis-server",
    "openssl": "openssl",
}
#: With a network, mounts and processes of its own, the run can reach nothing and leaves nothing.
APART = ["unshare", "--net", "--mount-proc", "--pid", "--fork", "--kill-child"]
#: The first process inherits PostgreSQL's orphans, and a shell reaps them.
REAPER = ["bash", "-c", '"$@"; exit $?', "bash"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="make cluster ARGS=", description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"of: {', '.join(KNOWN)}")
    parser.add_argument("--tables", type=int, default=100, help="default: %(default)s")
    parser.add_argument("--apart", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if unknown := [name for name in asked.faults if name not in KNOWN]:
        parser.error(f"no fault is called {', '.join(unknown)}")
    if "upgrade" in asked.faults[1:]:
        parser.error("upgrade must come first, since the run then starts on the release")
    if asked.tables < 1:
        parser.error("--tables must be 1 or more")
    if not asked.apart:
        _check_the_machine()
        again = [sys.executable, "-m", __package__, "--apart", *sys.argv[1:]]
        os.execvp(APART[0], [*APART, *REAPER, *again])

    folder = Path(tempfile.mkdtemp(prefix="spades-cluster-"))
    try:
        broken = run(asked.tables, asked.faults or list(FAULTS), folder)
    except Skipped as missing:
        sys.exit(f"Cannot upgrade: {missing}")
    if broken:
        sys.exit("\n".join(["BROKEN:", *broken[:30], f"The hosts' logs are in {folder}."]))
    shutil.rmtree(folder)
    print("Every promise held.")


def _check_the_machine() -> None:
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("make cluster needs root on Linux, to make network namespaces.")
    missing = [package for program, package in PACKAGES.items() if not shutil.which(program)]
    if missing := missing + ["postgresql"] * (not postgres_programs()):
        sys.exit(
            f"make cluster needs more programs. On Debian: apt-get install {' '.join(missing)}"
        )


if __name__ == "__main__":
    main()

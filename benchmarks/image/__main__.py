"""Build the image, play a game in it across a restart, and audit. Exits 1 if any step fails."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import CalledProcessError

import httpx

from benchmarks.image.engines import Buildah, Docker, choose
from benchmarks.speed.options import Skipped
from tests.support.client import Caller
from tests.support.play import eventually, my_turn, play_until, wait_for_bots
from tests.support.ports import spare_port

USER = "10001"


def main() -> None:
    parser = argparse.ArgumentParser(prog="make image-test ARGS=", description=__doc__)
    parser.add_argument(
        "--stand-in",
        action="store_true",
        help="make the base with debootstrap and build with Buildah, if no registry is in reach",
    )
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="spades-image-") as folder:
        try:
            engine = choose(Path(folder), stand_in=asked.stand_in)
        except Skipped as missing:
            sys.exit(f"Cannot test the image: {missing}")
        try:
            engine.build()
            try_out(engine)
        except CalledProcessError as failed:
            sys.exit(f"The image failed its test: {failed}\n{failed.output or ''}")
        finally:
            engine.remove()
    print(f"The image passed, built with {engine.name}.")


def try_out(engine: Docker | Buildah) -> None:
    nobody = Caller.over_http(f"http://127.0.0.1:{spare_port()}")
    with _serving(engine, nobody):
        for page in ("/", "/admin/login/", "/api/docs", "/static/admin/css/base.css"):
            nobody.http.get(page).raise_for_status()
        ada = nobody.guest()
        game = ada.solo(bot_level="expert", rules={"max_hands": 3})
        before = play_until(game, [ada], _in_the_second_hand, bots=wait_for_bots)
        # It is refused until the expert is loaded. A compile would take far longer.
        eventually(lambda: ada.send("GET", f"{game}/hint").is_success, 15)
    with _serving(engine, nobody):
        assert ada.get(game)["log_hash"] == before["log_hash"], "The restart changed the game."
        ended = play_until(game, [ada], bots=wait_for_bots)
    print(f"Played {len(ended['scoresheet'])} hands, with a restart in the second.")
    facts = "id -u; stat -c %u /data/spades.sqlite3; du -sm /opt/spades; spades-api audit"
    user, owner, size, audit = engine.run("sh", "-ec", facts).split("\n", 3)
    assert user == owner == USER, f"It runs as user {user}, and {owner} owns its database."
    print(f"It runs as user {user}, and adds {size.split()[0]} MB to its base. {audit}")


def _in_the_second_hand(view: dict) -> bool:
    return len(view["scoresheet"]) == 1 and view["phase"] == "playing" and my_turn(view)


@contextmanager
def _serving(engine: Docker | Buildah, nobody: Caller) -> Iterator[None]:
    def is_ready() -> bool:
        assert server.child.poll() is None, f"The container ended:\n{server.output()}"
        with suppress(httpx.TransportError):
            return nobody.http.get("/readyz").is_success
        return False

    with engine.serving(nobody.http.base_url.port) as server:
        eventually(is_ready, 120)
        yield
    assert server.child.returncode == 0, f"It did not stop cleanly:\n{server.output()}"


if __name__ == "__main__":
    main()

"""The peer: Spades on boardgame.io and PostgreSQL. Its source is in boardgameio/."""

import asyncio
import os
import shutil
import socket
import subprocess
from asyncio.subprocess import PIPE
from contextlib import suppress
from pathlib import Path

from benchmarks.speed.meter import Cost, note
from benchmarks.speed.options import KEPT, Skipped
from benchmarks.speed.service import Side
from tests.support.play import eventually
from tests.support.ports import spare_port
from tests.support.server import Process

SOURCE = Path(__file__).with_name("boardgameio")
INSTALLED = KEPT / "boardgameio"
ENVIRONMENT = os.environ | {"NODE_ENV": "production", "NODE_PATH": str(INSTALLED / "node_modules")}


class Peer(Side):
    def start(self) -> None:
        _install()
        self.run_postgres()
        self.port = spare_port()
        command = ["node", SOURCE / "server.js", self.port, self.database_url]
        server = self.run("node", Process(command, self.folder / "node.log", ENVIRONMENT))
        eventually(lambda: self._listens(server))

    async def play(self, tables: int, moves: int) -> Cost:
        """The cost of the first `moves` at that many new tables."""
        arguments = map(
            str, (SOURCE / "players.js", f"http://127.0.0.1:{self.port}", tables, moves)
        )
        players = await asyncio.create_subprocess_exec(
            "node", *arguments, stdin=PIPE, stdout=PIPE, env=ENVIRONMENT
        )

        async def line() -> bytes:
            if not (text := await asyncio.wait_for(players.stdout.readline(), 120)):
                raise RuntimeError("boardgame.io's players stopped.")
            return text

        async def play() -> int:
            players.stdin.write(b"play\n")
            made = int(await line())
            await asyncio.sleep(0.1)  # it saves each move after sending it
            return made

        try:
            await line()
            await self.settle(0.1)
            cost = Cost(self)
            await cost.all_of(play())
        finally:
            players.stdin.close()
            await players.wait()
        await self.settle(0.1)
        return cost

    def _listens(self, server: Process) -> bool:
        if server.child.poll() is not None:
            raise RuntimeError(f"boardgame.io stopped:\n{server.output()}")
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


def _install() -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        raise Skipped("boardgame.io needs Node 20 or later with npm, and they are not on PATH.")
    wanted, done = (SOURCE / "package.json").read_text(), INSTALLED / "installed.json"
    if done.exists() and done.read_text() == wanted:
        return
    note(f"installing boardgame.io into {INSTALLED} ...")
    INSTALLED.mkdir(parents=True, exist_ok=True)
    (INSTALLED / "package.json").write_text(wanted)
    options = [
        "--ignore-scripts",
        "--no-package-lock",
        "--no-audit",
        "--no-fund",
        "--engine-strict",
    ]
    npm = subprocess.run(
        ["npm", "install", *options], cwd=INSTALLED, capture_output=True, text=True
    )
    if npm.returncode:
        raise Skipped(f"npm could not install boardgame.io:\n{npm.stderr}")
    done.write_text(wanted)

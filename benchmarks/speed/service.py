"""This code or the release's, running on stores of its own."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self

from benchmarks.speed.meter import Meter
from benchmarks.speed.options import KEPT, Skipped
from tests.support.postgres import PostgresServer, postgres_programs
from tests.support.server import ROOT, Process, RedisServer, WebProcess, clean_environment

RELEASE = "bb1f9f9"

Layout = Literal["full", "web alone", "embedded"]


class Side(Meter):
    """One side of a comparison. It shares no process with the other, which may be polling."""

    port: int
    database_url: str

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self._running = ExitStack()

    def start(self) -> None:
        raise NotImplementedError

    def run(self, name: str, process: Process) -> Any:
        self._running.enter_context(process)
        self.pids[name] = process.child.pid
        return process

    def run_postgres(self) -> None:
        if not postgres_programs():
            raise Skipped("PostgreSQL's server is not installed: initdb was not found.")
        self.database_url = self.run("postgres", PostgresServer(self.folder)).url

    async def __aenter__(self) -> Self:
        with ExitStack() as on_failure:
            on_failure.enter_context(self._running)
            self.start()
            await self.settle()
            on_failure.pop_all()
        return self

    async def __aexit__(self, *error: object) -> None:
        self._running.close()


class Service(Side):
    def __init__(
        self,
        folder: Path,
        layout: Layout = "full",
        source: Path = ROOT,
        without: str = "",
        **web_settings: str,
    ) -> None:
        super().__init__(folder)
        self._layout, self._source, self._web_settings = layout, source, web_settings
        self._without = without

    def start(self) -> None:
        manage = self._manage = [sys.executable, str(self._source / "manage.py")]
        if self._without:
            manage = [sys.executable, "-m", "benchmarks.speed.switches", self._without]
        env = self._env = clean_environment(
            PYTHONPATH=self._source, SPADES_DATA_DIR=self.folder, SPADES_RATE_LIMITS="off"
        )
        if self._layout == "embedded":
            self.port = self.run("serve", WebProcess("serve", self.folder, env, manage)).port
            return
        self.run_postgres()
        env["DATABASE_URL"] = self.database_url
        env["REDIS_URL"] = self.run("redis", RedisServer(self.folder)).url
        self.manage("migrate", "--verbosity=0")
        if self._layout == "full":
            for name in ("worker", "sweeper"):
                self.run(name, Process([*manage, name], self.folder / f"{name}.log", env))
        web = WebProcess("web", self.folder, env | self._web_settings, manage)
        self.port = self.run("web", web).port

    def add_web(self, name: str) -> int:
        """Another web process. Gives its port."""
        return self.run(name, WebProcess("web", self.folder, self._env, self._manage)).port

    def manage(self, *words: str) -> str:
        """Run a one-off command on its data, and give what that prints."""
        return subprocess.check_output([*self._manage, *words], env=self._env, text=True)


def release_source(commit: str = RELEASE) -> Path:
    """Exported once and kept, so that its expert is compiled only once."""
    folder = KEPT / commit
    if not folder.exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
        if archive.returncode:
            raise Skipped(f"the release, commit {commit}, is not in this checkout's history.")
        KEPT.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(dir=KEPT))
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=unfinished, check=True)
        unfinished.rename(folder)
    return folder

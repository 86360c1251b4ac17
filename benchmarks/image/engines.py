"""Building and running the image, with whichever engine is there."""

import json
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psutil

from benchmarks.speed.options import Skipped
from tests.support.server import ROOT, Process

BASE = "docker.io/library/python:3.11-slim"
CERTIFICATES = "/etc/ssl/certs"


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True).strip()


class Docker:
    """Podman takes the same commands."""

    def __init__(self, program: str, folder: Path) -> None:
        self.name, self._folder = program, folder
        #: Of the image, of its volume and of its container.
        self._tag = f"spades-image-test-{uuid4().hex[:8]}"

    def build(self) -> None:
        subprocess.run([self.name, "build", "--tag", self._tag, ROOT], check=True)

    def run(self, *command: str) -> str:
        return output(*self._run(), self._tag, *command)

    @contextmanager
    def serving(self, port: int) -> Iterator[Process]:
        options = ["--name", self._tag, "--publish", f"127.0.0.1:{port}:8000"]
        with Process([*self._run(), *options, self._tag], self._folder / "serve.log") as server:
            try:
                yield server
            finally:
                subprocess.run([self.name, "stop", self._tag], capture_output=True)
                server.child.wait(30)

    def remove(self) -> None:
        for kind in ("volume", "image"):
            subprocess.run([self.name, kind, "rm", self._tag], capture_output=True)

    def _run(self) -> list[str]:
        return [self.name, "run", "--rm", "--volume", f"{self._tag}:/data"]


class Buildah:
    """It needs no daemon and no container runtime. Its store is this run's alone."""

    name = "buildah"

    def __init__(self, folder: Path, *, stand_in: bool) -> None:
        self._folder, self._stand_in, self._volume = folder, stand_in, folder / "volume"
        store = [f"--root={folder / 'store'}", f"--runroot={folder / 'run'}"]
        self._buildah = ["buildah", "--storage-driver=vfs", *store]

    def build(self) -> None:
        options = ["--isolation=chroot", "--tag=spades"]
        if self._stand_in:
            self._make_a_base()
            options += ["--pull-never", f"--volume={CERTIFICATES}:{CERTIFICATES}:ro"]
        subprocess.run([*self._buildah, "build", *options, ROOT], check=True)
        # As Docker fills a new volume: from the image's own folder, with its owner.
        files = output(*self._buildah, "mount", output(*self._buildah, "from", "spades"))
        subprocess.run(["cp", "-a", f"{files}/data", self._volume], check=True)

    def run(self, *command: str) -> str:
        with self._container() as run:
            return output(*run, *command)

    @contextmanager
    def serving(self, port: int) -> Iterator[Process]:
        """It shares this machine's network, so the image's own command is kept to loopback."""
        image = json.loads(output(*self._buildah, "inspect", "--type=image", "spades"))
        command = [*image["OCIv1"]["config"]["Cmd"], "--host=127.0.0.1", f"--port={port}"]
        with (
            self._container() as run,
            Process([*run, *command], self._folder / "serve.log") as server,
        ):
            try:
                yield server
            finally:
                with suppress(psutil.NoSuchProcess):
                    for inside in psutil.Process(server.child.pid).children(recursive=True):
                        if f"--port={port}" in inside.cmdline() and not inside.children():
                            inside.send_signal(signal.SIGTERM)
                server.child.wait(30)

    def remove(self) -> None:
        subprocess.run([*self._buildah, "rm", "--all"], capture_output=True)

    @contextmanager
    def _container(self) -> Iterator[list[str]]:
        name = output(*self._buildah, "from", "spades")
        # Or the image's own volume would be mounted over ours.
        output(*self._buildah, "config", "--volume=/data-", name)
        options = ["--isolation=chroot", f"--volume={self._volume}:/data"]
        yield [*self._buildah, "run", *options, name, "--"]
        output(*self._buildah, "rm", name)

    def _make_a_base(self) -> None:
        """Debian 12 with its own Python 3.11, under the name that the Dockerfile asks for."""
        base = output(*self._buildah, "from", "scratch")
        packages = "--include=python3,python3-venv,python-is-python3"
        files = output(*self._buildah, "mount", base)
        output("debootstrap", "--variant=minbase", packages, "bookworm", files)
        trust = f"--env=PIP_CERT={CERTIFICATES}/ca-certificates.crt"
        output(*self._buildah, "config", "--env=PATH=/usr/sbin:/usr/bin", trust, base)
        output(*self._buildah, "commit", "--quiet", "--rm", base, BASE)


def choose(folder: Path, *, stand_in: bool) -> Docker | Buildah:
    for program in () if stand_in else ("docker", "podman"):
        # Docker's client may be there without its engine.
        if (
            shutil.which(program)
            and not subprocess.run([program, "info"], capture_output=True).returncode
        ):
            return Docker(program, folder)
    if stand_in and not (shutil.which("buildah") and shutil.which("debootstrap")):
        raise Skipped("--stand-in needs buildah and debootstrap.")
    if not shutil.which("buildah"):
        raise Skipped("it needs Docker with its engine running, Podman or Buildah.")
    if os.geteuid() != 0:
        raise Skipped("with Buildah it needs root, to mount the image's files.")
    return Buildah(folder, stand_in=stand_in)

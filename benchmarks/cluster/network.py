"""Hosts that are network namespaces, joined by a switch in this process's own."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.support.play import eventually
from tests.support.server import Process

#: The players have an address each, so that rate limits treat them as strangers.
PLAYERS = [f"10.0.0.{number}" for number in range(100, 250)]


def ip(words: str) -> str:
    return subprocess.check_output(["ip", *words.split()], text=True)


def make_switch() -> None:
    subprocess.run(["mount", "--mkdir", "-t", "tmpfs", "tmpfs", "/run/netns"], check=True)
    ip("link set dev lo up")
    ip("link add name switch up type bridge")
    for address in PLAYERS:
        ip(f"address add {address}/24 dev switch")


class Host:
    def __init__(self, name: str, address: str, folder: Path, env: dict[str, str]) -> None:
        self.name, self.address, self.folder = name, address, folder / name
        self.env = env | {"NAME": name, "ADDRESS": address, "HOME": str(self.folder)}
        self.folder.mkdir()
        ip(f"netns add {name}")
        ip(f"link add name {name} up master switch type veth peer name eth0 netns {name}")
        ip(f"-n {name} address add {address}/24 dev eth0")
        ip(f"-n {name} link set dev lo up")
        ip(f"-n {name} link set dev eth0 up")

    def start(self, what: str, script: str, user: str = "root") -> Process:
        """Its output goes to `what`.log in the host's folder."""
        become = ["setpriv", f"--reuid={user}", "--regid=65534", "--clear-groups"]
        # Python and Patroni may be installed in a home that `user` could not otherwise enter.
        become += [f"--{kind}-caps=+dac_read_search" for kind in ("inh", "ambient")]
        command = ["ip", "netns", "exec", self.name, *become, "bash", "-ec", script]
        return Process(command, self.folder / f"{what}.log", self.env).start()

    def finish(self, what: str, script: str) -> str:
        """Run it to its end, and give what it printed."""
        process = self.start(what, script)
        assert process.child.wait(300) == 0, process.output()
        return process.output()

    def unplug(self) -> None:
        """Its packets vanish, with no error at either end."""
        ip(f"link set dev {self.name} nomaster")

    def plug_in(self) -> None:
        ip(f"link set dev {self.name} master switch")

    def drop_packets_to(self, others: list["Host"], *, drop: bool) -> None:
        for other in others:
            ip(f"-n {self.name} route {'add' if drop else 'del'} blackhole {other.address}")

    def lose_power(self) -> None:
        self.unplug()
        eventually(self._kill_all)

    def _kill_all(self) -> bool:
        pids = ip(f"netns pids {self.name}").split()
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        return not pids

"""The hosts of "Several machines" in docs/deployment.md, started from the blocks there."""

import os
import secrets
import shlex
import shutil
import signal
import ssl
import sys
from contextlib import suppress
from pathlib import Path

import httpx

from benchmarks.cluster.network import Host, make_switch
from tests.ops.certificates import self_signed
from tests.ops.manual import blocks, shell_blocks
from tests.support.play import eventually
from tests.support.postgres import postgres_programs
from tests.support.server import ROOT, Process, clean_environment

PROXY = "10.0.0.10"
PARTS = {"web": '--host "$ADDRESS"', "worker": "", "sweeper": ""}

ETCD, PATRONI, MAKE_DATABASE = shell_blocks("The database hosts")
(PATRONI_SETTINGS,) = blocks("The database hosts", "yaml")
(PROXY_SETTINGS,) = blocks("The proxy host", "haproxy")
(REDIS,) = shell_blocks("The Redis host")
(SERVICE_SETTINGS,) = shell_blocks("The application hosts")


class Layout:
    def __init__(self, folder: Path) -> None:
        certificate, key = self_signed(folder, f"IP:{PROXY}")
        (both := folder / "both.pem").write_text(certificate.read_text() + key.read_text())
        password = secrets.token_hex(16)
        self.url, self.tls = f"https://{PROXY}", ssl.create_default_context(cafile=certificate)
        self.database_url = f"postgres://spades:{password}@{PROXY}/spades"
        env = clean_environment(
            PATH=f"{ROOT}/.venv/patroni/bin:{postgres_programs()}:{os.environ['PATH']}",
            CERTIFICATE=both,
            ADMIN_PASSWORD=secrets.token_hex(16),
            SPADES_PASSWORD=password,
            SPADES_SECRET_KEY=secrets.token_hex(32),
            SPADES_ALLOWED_HOSTS=PROXY,
        )
        env = {name: value for name, value in env.items() if not name.lower().endswith("_proxy")}
        folder.chmod(0o711)  # for PostgreSQL, which does not run as root
        make_switch()
        self.proxy = Host("proxy", PROXY, folder, env)
        self.apps = [Host(f"app{n}", f"10.0.0.1{n}", folder, env) for n in (1, 2)]
        self.databases = [Host(f"db{n}", f"10.0.0.2{n}", folder, env) for n in (1, 2)]
        self.redis = Host("redis", "10.0.0.30", folder, env)
        self.hosts = [self.proxy, *self.apps, *self.databases, self.redis]
        self._source, self._parts = ROOT, list[Process]()

    def start_stores(self) -> None:
        self.redis.start("redis", REDIS)
        self.redis.start("etcd", ETCD)
        (self.proxy.folder / "haproxy.cfg").write_text(PROXY_SETTINGS)
        self.proxy.start("haproxy", "haproxy -f haproxy.cfg")
        for host in self.databases:
            (host.folder / "patroni.yml").write_text(PATRONI_SETTINGS)
            shutil.chown(host.folder, "nobody")
            self.start_database(host)
        self.wait_for_a_standby()
        self.proxy.finish("psql", MAKE_DATABASE)

    def start_database(self, host: Host) -> None:
        host.start("etcd", ETCD, "nobody")
        host.start("patroni", PATRONI, "nobody")

    def start_service(self, source: Path) -> None:
        """Migrate, and start one host after the other, since here they share their cores."""
        self._source, self._parts = source, []
        self.manage("migrate")
        for host in self.apps:
            self._parts += [
                host.start(part, self._script(f"{part} {options}"))
                for part, options in PARTS.items()
            ]
            _wait_for(host)

    def stop_service(self) -> None:
        for part in self._parts:
            part.child.send_signal(signal.SIGTERM)
        for part in self._parts:
            part.child.wait(30)

    def dead_parts(self) -> list[str]:
        dead = (part.log for part in self._parts if part.child.poll() is not None)
        return [f"{log.stem} on {log.parent.name}" for log in dead]

    def manage(self, words: str) -> str:
        return self.apps[0].finish(words.split()[0], self._script(words))

    def primary(self) -> Host:
        return eventually(lambda: self._database_that_is("primary"), 90)

    def wait_for_a_standby(self) -> None:
        """One that Patroni would promote."""
        eventually(lambda: self._database_that_is("sync"), 90)

    def wait_for_the_service(self) -> None:
        for host in self.apps:
            _wait_for(host)

    def _database_that_is(self, role: str) -> Host | None:
        found = (host for host in self.databases if _is_ok(f"{host.address}:8008/{role}"))
        return next(found, None)

    def _script(self, words: str) -> str:
        manage = shlex.join([sys.executable, str(self._source / "manage.py")])
        return f"{SERVICE_SETTINGS}exec {manage} {words}"


def _wait_for(app: Host) -> None:
    eventually(lambda: _is_ok(f"{app.address}:8000/readyz"), 90)


def _is_ok(address: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"http://{address}", timeout=2, trust_env=False, verify=False).is_success
    return False

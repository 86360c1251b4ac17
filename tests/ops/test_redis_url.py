"""Whatever REDIS_URL says, either the bots move or start-up refuses it in one line."""

import socket
from contextlib import suppress
from urllib.parse import quote

import pytest
import redis
from kombu import Connection
from kombu.exceptions import OperationalError

from spades_api.configuration import stores
from tests.ops.certificates import self_signed
from tests.ops.test_commands import refusal
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.ports import spare_port
from tests.support.server import Process, WebProcess, clean_environment

pytestmark = pytest.mark.once

PASSWORD = "hunter2;@/"


class Redis(Process):
    def __init__(self, folder, port, *options):
        self.port = port
        ours = ["--bind", "127.0.0.1", "--port", port, "--save", ""]
        super().__init__(["redis-server", *ours, *options], folder / "redis.log")

    def ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """A Redis that wants TLS and a password, with a certificate that nobody trusts."""
    folder, port = tmp_path_factory.mktemp("tls"), spare_port()
    certificate, key = self_signed(folder)
    tls = ["--port", 0, "--tls-port", port, "--tls-auth-clients", "no", "--requirepass", PASSWORD]
    with Redis(folder, port, *tls, "--tls-cert-file", certificate, "--tls-key-file", key) as server:
        server.url = f"rediss://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}"
        server.trusted = f"ssl_ca_certs={certificate}"
        yield server


def start_up_refusal(folder, url):
    line = refusal(
        "serve", "--port", 0, env=clean_environment(SPADES_DATA_DIR=folder, REDIS_URL=url)
    )
    assert "REDIS_URL" in line
    assert "hunter2" not in line
    return line


def test_an_untrusted_certificate_stops_start_up(secure, tmp_path):
    assert "certificate verify failed" in start_up_refusal(tmp_path, secure.url)


@pytest.mark.parametrize("why", ["self.signed", "mismatch"])
def test_celery_checks_the_certificate_too(secure, monkeypatch, why):
    """Redis may have been away at start-up, so that check is not enough."""
    misnamed = f"{secure.url.replace('127.0.0.1', 'localhost')}?{secure.trusted}"
    monkeypatch.setenv("REDIS_URL", misnamed if why == "mismatch" else secure.url)
    url, tls = stores.broker()

    with pytest.raises(OperationalError, match=why), Connection(url, ssl=tls) as link:
        link.ensure_connection(max_retries=0)


@pytest.mark.slow
def test_the_bots_move_over_tls_in_the_database_that_the_url_names(secure, tmp_path):
    url = f"{secure.url}?db=5&{secure.trusted}"
    env = clean_environment(SPADES_DATA_DIR=tmp_path, REDIS_URL=url)

    with WebProcess("serve", tmp_path, env) as server, redis.Redis.from_url(url) as client:
        ada = server.nobody.guest()
        play_until(ada.solo(), [ada], lambda view: view["turn"]["number"] > 8, bots=wait_for_bots)

        assert list(client.info("keyspace")) == ["db5"]
        assert eventually(lambda: "cmdstat_lpush" in client.info("commandstats"))


@pytest.mark.parametrize("kind", ["cluster mode", "read only"])
def test_a_redis_that_cannot_be_a_broker_stops_start_up(tmp_path, kind):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        options = {
            "cluster mode": ["--cluster-enabled", "yes", "--cluster-port", spare_port()],
            "read only": ["--replicaof", *closed.getsockname()],
        }
        with Redis(tmp_path, spare_port(), *options[kind]) as server:
            assert kind in start_up_refusal(tmp_path, f"redis://127.0.0.1:{server.port}/0")

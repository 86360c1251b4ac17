"""One real server with a Celery worker, whose mail server and key server hang."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
import redis

from common import pools
from spades_api.processes import worker
from tests.api.world import PASSWORD, register
from tests.promises.test_redis_holds_ids import LAST_WORD, everything_sent
from tests.support.mailbox import Mailbox
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.provider import Provider
from tests.support.server import Server

pytestmark = [pytest.mark.slow, pytest.mark.twice]


@contextmanager
def sent_to_redis(server):
    """A list that holds, afterwards, each command that the server's Redis got, if it has one."""
    commands = []
    with ExitStack() as stack:
        if url := server.env.get("REDIS_URL"):
            client = stack.enter_context(redis.Redis.from_url(url, decode_responses=True))
            link = stack.enter_context(client.monitor()).connection
            listening = stack.enter_context(ThreadPoolExecutor(1)).submit(everything_sent, link)
            stack.callback(lambda: commands.extend(listening.result()))
            stack.callback(client.echo, LAST_WORD)
        yield commands


def test_hanging_servers_hold_up_nothing_else_and_no_secret_gets_out(tmp_path):
    with Mailbox() as mailbox, Provider() as provider, ThreadPoolExecutor(16) as threads:
        settings = mailbox.environment | {
            "SPADES_OIDC_PROVIDERS": json.dumps([provider.entry]),
            "SPADES_ADMIN": "off",
            "SPADES_LOG_LEVEL": "info",
            "SPADES_RATE_LIMITS": "on",
            "DJANGO_SETTINGS_MODULE": "tests.accounts.patient_settings",
        }
        with Server(tmp_path, **settings) as server, sent_to_redis(server) as commands:
            nobody, token = server.nobody, provider.token()
            eve = register(nobody, "eve")
            mailbox.hanging = True
            provider.awake.clear()
            addresses = [f"eve{n}@example.com" for n in range(worker.THREADS + 1)]
            for address in addresses:
                eve.post("/me/email", email=address, password=PASSWORD)
            signing_in = [
                threads.submit(nobody.send, "POST", "/auth/oidc", {"id_token": token})
                for _ in range(pools.LIGHT.threads + 1)
            ]
            eventually(lambda: mailbox.callers >= 2 and provider.fetches)

            play_until(eve.solo(), [eve], lambda v: v["turn"]["number"] > 8, bots=wait_for_bots)
            assert nobody.post("/auth/login", username="eve", password=PASSWORD)
            assert {each.result().status_code for each in signing_in} == {503}
            assert mailbox.mails == []

            mailbox.hanging = False
            provider.awake.set()
            links = [mailbox.link(address) for address in addresses]
            codes = [link.removeprefix(f"{server.url}/#/confirm?code=") for link in links]
            eve.post("/auth/email/confirm", code=codes[0])
            eventually(lambda: nobody.send("POST", "/auth/oidc", {"id_token": token}).is_success)
            assert nobody.http.get("/admin/login/").status_code == 404

    written = server.output() + repr(commands)
    assert [each for each in [*addresses, *codes, token, PASSWORD] if each in written] == []

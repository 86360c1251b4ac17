"""Mail is not sent with links to an address that its reader cannot open."""

import subprocess

import pytest
from django.core.exceptions import ImproperlyConfigured

from spades_api.configuration import accounts
from tests.support.mailbox import SENDER
from tests.support.ports import spare_port
from tests.support.server import MANAGE, clean_environment

pytestmark = pytest.mark.once


@pytest.mark.slow
def test_serve_behind_a_name_does_not_guess_where_players_reach_it(tmp_path):
    mail = {"SPADES_EMAIL_URL": f"smtp://127.0.0.1:{spare_port()}", "SPADES_EMAIL_FROM": SENDER}
    env = clean_environment(SPADES_DATA_DIR=tmp_path, SPADES_ALLOWED_HOSTS="spades.example", **mail)
    command = [*MANAGE, "serve", "--port", str(spare_port())]

    stopped = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "SPADES_PUBLIC_URL" in line) == (1, True)


def test_serve_on_every_address_does_not_guess_either():
    own = "http://127.0.0.1:8000"
    assert accounts.default_public_url(own, "127.0.0.1") == own

    for everywhere in ("0.0.0.0", "::"):
        with pytest.raises(ImproperlyConfigured, match="SPADES_PUBLIC_URL"):
            accounts.default_public_url(own, everywhere)


def test_the_senders_international_domain_stays_its_own(monkeypatch):
    monkeypatch.setenv("SPADES_EMAIL_URL", "smtp://127.0.0.1:25")
    monkeypatch.setenv("SPADES_EMAIL_FROM", "Spades <post@straße.example>")

    assert accounts.mail()["DEFAULT_FROM_EMAIL"] == "Spades <post@xn--strae-oqa.example>"

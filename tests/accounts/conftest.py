import pytest

from clubs.accounts import signing_keys
from tests.accounts.mails import Mails
from tests.api.conftest import nobody  # noqa: F401 - holds every answer to the schema
from tests.api.world import register
from tests.support.mailbox import Mailbox
from tests.support.provider import Provider


@pytest.fixture
def provider(settings, monkeypatch):
    monkeypatch.setattr(signing_keys, "WAIT_SECONDS", 60)  # for a busy machine
    with Provider() as running:
        settings.OIDC_PROVIDERS = [running.entry]
        yield running


@pytest.fixture
def mailbox(settings):
    with Mailbox() as running:
        running.receive_from(settings)
        yield running


@pytest.fixture
def eve(nobody):  # noqa: F811
    return register(nobody, "eve")


@pytest.fixture
def mails(nobody, mailbox):  # noqa: F811
    return Mails(nobody, mailbox)

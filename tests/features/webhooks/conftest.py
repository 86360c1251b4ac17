from contextlib import ExitStack

import pytest

from common.jobs.outbox import Outbox
from games.features.webhooks import operating
from games.features.webhooks.turns import Lookout
from tests.support.outbox import send_due
from tests.support.receiver import Receiver


@pytest.fixture
def listen(db):
    """Starts a receiver, and adds its `webhook`."""
    with ExitStack() as running:

        def listen(*types, **options):
            receiver = running.enter_context(Receiver(**options))
            receiver.webhook = operating.add(url=receiver.url, types=types)
            receiver.secret = receiver.webhook.secret
            return receiver

        yield listen


@pytest.fixture
def receiver(listen):
    return listen()


@pytest.fixture
def outbox():
    """Its rounds are the test's to run."""
    return Outbox()


@pytest.fixture
def deliver(outbox):
    """Does the jobs of webhooks: makes every attempt that is due, and records it."""
    lookout = Lookout()

    def deliver():
        lookout.store_waiting()
        send_due(outbox)

    return deliver

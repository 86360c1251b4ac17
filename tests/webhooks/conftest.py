from concurrent.futures import wait
from contextlib import ExitStack

import pytest

from games.features.webhooks import operating
from games.features.webhooks.courier import Courier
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
def courier():
    """Its rounds are the test's to run."""
    return Courier()


@pytest.fixture
def deliver(courier):
    """Makes every attempt that is due, and records it."""

    def deliver():
        courier.do_round()
        while courier.in_hand:
            assert not wait(courier.in_hand.values(), 60).not_done
            courier.do_round()

    return deliver

"""Two sweepers at one outbox, and an operator beside a game. No message is ever sent here."""

from datetime import timedelta
from functools import partial

import pytest

from common.jobs import outbox
from games.features.webhooks import operating, turns
from games.features.webhooks.models import Message, Webhook
from games.hooks import tell
from tests.promises.racing import Person
from tests.support.play import run_bots

pytestmark = pytest.mark.django_db(transaction=True)


def the_only_webhook(*types):
    for old in Webhook.objects.all():
        operating.remove(old)
    return operating.add(url="http://backend.example/", types=types)


def test_two_sweepers_never_claim_the_same_message(race):
    def prepare():
        webhook = the_only_webhook()
        tell("report.created", {})

        def claim():
            return len(outbox.claim(webhook.message_set.all(), 8, timedelta(seconds=20)))

        return claim, claim, lambda: None

    assert {first + second for first, second, _ in race(prepare, alike=True)} == {1}


def test_two_sweepers_tell_of_a_turn_once(race, nobody, clock):
    run_bots(Person(nobody).open_table())

    def prepare():
        clock.moment = began
        the_only_webhook("turn.waiting")
        clock.advance(seconds=20)
        return turns.Lookout().store_waiting, turns.Lookout().store_waiting, Message.objects.count

    began = clock.moment
    assert {count for _, _, count in race(prepare, alike=True)} == {1}


def test_removing_a_webhook_never_fails_what_it_would_have_heard_of(race, nobody):
    def prepare():
        reporter, other = Person(nobody), Person(nobody)
        report = reporter.will("POST", "/reports", {"player": other.id, "reason": "name"})
        return report, partial(operating.remove, the_only_webhook()), Webhook.objects.count

    assert race(prepare) == {(201, None, 0)}

"""Changing a webhook's secret while its receiver goes on working."""

import pytest
from django.core.management import CommandError

from games.features.webhooks.models import Message, Webhook
from tests.admin.desk import WEBHOOKS, Desk, page, text
from tests.features.webhooks.test_delivery import something_happens
from tests.features.webhooks.test_operating import webhook


@pytest.fixture
def signatures_for(receiver, deliver):
    """How many signatures a new message has, if a receiver with that secret accepts it."""

    def signatures_for(secret):
        receiver.secret, receiver.deliveries = secret, []
        Message.objects.all().delete()
        something_happens()
        deliver()
        [delivery] = receiver.deliveries
        return delivery.message and len(delivery.headers["webhook-signature"].split(" "))

    return signatures_for


def test_both_secrets_sign_for_a_day_and_then_only_the_new(clock, receiver, signatures_for):
    old = receiver.secret
    assert signatures_for(old) == 1

    [new] = webhook("rotate", receiver.url).splitlines()

    clock.advance(hours=24, seconds=-1)
    assert (signatures_for(old), signatures_for(new)) == (2, 2)
    clock.advance(seconds=1)
    assert (signatures_for(old), signatures_for(new)) == (None, 1)


def test_a_message_from_before_keeps_its_id_and_gets_the_new_signature(clock, listen, deliver):
    receiver = listen(answer=500)
    something_happens()
    deliver()

    receiver.secret, receiver.answer = webhook("rotate", str(receiver.webhook.pk)[:8]).strip(), 204
    clock.advance(seconds=6)
    deliver()

    message = str(Message.objects.get().pk)
    assert [(d.id, d.answer) for d in receiver.deliveries] == [(message, 500), (message, 204)]


def test_rotating_again_does_not_cut_off_the_secret_in_use(clock, receiver, signatures_for):
    first, second = receiver.secret, webhook("rotate", receiver.url).strip()
    clock.advance(hours=23)

    webhook("rotate", receiver.url)

    assert signatures_for(first) == 3
    clock.advance(hours=1)
    assert (signatures_for(first), signatures_for(second)) == (None, 2)
    webhook("rotate", receiver.url)
    assert first not in Webhook.objects.get().old_secrets


def test_rotate_refuses_a_webhook_that_does_not_exist(db):
    with pytest.raises(CommandError, match="No webhook"):
        webhook("rotate", "0123456789")


def test_a_superuser_rotates_in_the_admin_and_nobody_else(receiver, signatures_for):
    root, old = Desk("root", superuser=True), receiver.secret
    manager = Desk("manager", group="Club managers")
    assert manager.choose(WEBHOOKS, "rotate", receiver.webhook, confirmed="yes").status_code == 403

    root.act(WEBHOOKS, "rotate", receiver.webhook)

    new, shown = Webhook.objects.get().secret, text(root.html(page(WEBHOOKS, receiver.webhook)))
    assert (new in shown, old in shown, "also signs until" in shown) == (True, False, True)
    assert (signatures_for(old), signatures_for(new)) == (2, 2)
    assert root.history(WEBHOOKS, receiver.webhook) == ["root Rotated the secret."]

"""Receivers that misbehave, and how long messages are kept."""

import logging
import re
import socket
import ssl
import sys
from base64 import b64encode

import psutil
import pytest
from django.db import OperationalError

from common.jobs.outbox import claim
from games.features.webhooks import messages, operating, sending
from games.features.webhooks.carrier import WebhookCarrier
from games.features.webhooks.models import Attempt, Message, Webhook
from games.hooks import tell
from games.people.pruning import prune
from tests.ops.certificates import self_signed
from tests.support.outbox import wait_for_attempts
from tests.support.play import eventually, run_bots
from tests.support.ports import spare_port
from tests.support.receiver import HANG, HANG_UP, TRICKLE, Receiver
from tests.support.server import ROOT, Process, Server, clean_environment

AT_ONCE = WebhookCarrier.at_once


def something_happens(times=1):
    for number in range(times):
        tell("report.created", {"report": str(number)})


def outcomes():
    return [str(attempt) for attempt in Attempt.objects.all()]


@pytest.mark.parametrize("answer", [200, 299, 302, 307, 404, 429, HANG_UP])
def test_only_a_2xx_counts_and_no_redirect_is_followed(listen, deliver, answer):
    receiver = listen(answer=answer)
    something_happens()
    deliver()

    message, counts = Message.objects.get(), answer in (200, 299)
    assert (bool(message.delivered_at), bool(message.due_at)) == (counts, not counts)
    assert [each.path for each in receiver.deliveries] == ["/hook"]


def test_a_410_switches_a_webhook_off_until_it_is_switched_on(clock, listen, deliver):
    receiver = listen(answer=410)
    something_happens()
    deliver()
    something_happens()
    clock.advance(hours=1)
    deliver()
    assert (Message.objects.count(), len(receiver.deliveries)) == (1, 1)

    receiver.answer = 200
    operating.switch_on(Webhook.objects.get())
    deliver()

    assert outcomes() == ["HTTP 410", "HTTP 200"]


@pytest.mark.parametrize("answer", [HANG, TRICKLE])
def test_an_answer_that_never_ends_is_cut_off(listen, deliver, monkeypatch, answer):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.3)
    listen(answer=answer)
    something_happens()
    deliver()

    assert outcomes() == ["No answer in 0.3 seconds"]


def test_a_hanging_receiver_holds_up_no_other(listen, outbox, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 600)
    hanging, sound = listen(answer=HANG), listen()
    something_happens(AT_ONCE + 4)

    eventually(lambda: [outbox.do_round()] and Attempt.objects.count() == AT_ONCE + 4)

    assert len(sound.accepted("report.created")) == AT_ONCE + 4
    assert [each.webhook for each in outbox.in_hand] == [hanging.webhook] * AT_ONCE


def test_a_message_whose_sender_died_is_sent_again(clock, receiver, deliver):
    something_happens()
    claim(Message.objects.all(), 1, WebhookCarrier.claim)
    deliver()
    assert receiver.deliveries == []

    clock.advance(seconds=20)
    deliver()

    assert len(receiver.deliveries) == 1


def test_an_attempt_is_recorded_after_the_databases_outage(receiver, outbox, deliver, monkeypatch):
    def fail(*attempt):
        raise OperationalError

    something_happens()
    outbox.do_round()
    wait_for_attempts(outbox)
    with monkeypatch.context() as outage:
        outage.setattr(WebhookCarrier, "record", fail)
        with pytest.raises(OperationalError):
            outbox.do_round()
    deliver()

    assert (outcomes(), len(receiver.deliveries)) == (["HTTP 204"], 1)
    assert Message.objects.get().delivered_at


def test_removing_a_webhook_during_an_attempt_leaves_nothing(
    receiver, outbox, deliver, django_capture_on_commit_callbacks
):
    something_happens()
    outbox.do_round()
    with django_capture_on_commit_callbacks(execute=True):
        operating.remove(receiver.webhook)
    deliver()

    assert (Message.objects.count(), outcomes()) == (0, [])


def test_a_urls_credentials_are_sent_and_never_logged(clock, listen, deliver, caplog):
    caplog.set_level(logging.INFO, "games")
    receiver = listen(answer=503)
    something_happens()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for port in (receiver.server_port, deaf.getsockname()[1]):
            url = f"http://studio:hunter2@127.0.0.1:{port}/hook?key=sesame"
            operating.edit(receiver.webhook, url=url, types=[])
            deliver()
            clock.advance(seconds=6)

    [delivery] = receiver.deliveries
    assert delivery.headers["authorization"] == f"Basic {b64encode(b'studio:hunter2').decode()}"
    assert delivery.path == "/hook?key=sesame"
    assert outcomes() == ["HTTP 503", "ConnectError: Connection refused"]
    assert caplog.text.count(f"{receiver.webhook} failed") == 2
    assert not [each for each in ("hunter2", "sesame", receiver.secret) if each in caplog.text]


@pytest.mark.once
def test_a_certificate_must_be_trusted(clock, listen, deliver, tmp_path, monkeypatch):
    certificate, key = self_signed(tmp_path)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    listen(tls=tls)
    something_happens()
    deliver()

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setattr(sending, "_authorities", sending._authorities.__wrapped__)
    clock.advance(seconds=6)
    deliver()

    assert outcomes() == ["ConnectError: CERTIFICATE_VERIFY_FAILED", "HTTP 204"]


def test_only_delivered_and_stray_messages_are_dropped_after_a_week(clock, listen, deliver):
    listen()
    failing, removed = listen(answer=410), listen(answer=410)
    something_happens()
    deliver()
    Webhook.objects.filter(pk=removed.webhook.pk).delete()

    clock.advance(days=7)
    assert prune(dry_run=True)["messages"] == 1
    clock.advance(seconds=1)
    assert prune(dry_run=True)["messages"] == 2
    messages.prune_some()

    assert [each.webhook for each in Message.objects.all()] == [failing.webhook]
    assert outcomes() == ["HTTP 410"]


@pytest.mark.slow
def test_a_running_server_hears_of_a_new_webhook_and_outlives_a_crash(tmp_path):
    with (
        Receiver() as sound,
        Receiver(TRICKLE) as slow,
        Server(tmp_path, SPADES_NUDGE_SECONDS=1) as server,
    ):
        ada = server.nobody.guest()
        ada.post(f"{ada.solo()}/leave")
        for receiver in (slow, sound):
            added = server.run("webhook", "add", receiver.url)
            [receiver.secret] = added.stdout.splitlines()

        game = ada.solo()
        [waiting] = eventually(lambda: sound.accepted("turn.waiting"))
        ada.post(f"{game}/bids", tricks=3, turn=waiting["turn"])
        view = ada.post(f"{game}/leave")
        server.stop()
        server.start()

        [ended, *_] = eventually(lambda: sound.accepted("game.ended"), 90)
        assert (ended["game"], ended["log_hash"]) == (view["id"], view["log_hash"])
        assert slow.deliveries
        assert "whsec_" not in server.output()


@pytest.mark.slow
@pytest.mark.once
def test_the_manuals_receiver_turns_a_waiting_turn_into_a_push(clock, deliver, ada, tmp_path):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/webhooks.md").read_text(), re.DOTALL)
    port = spare_port()
    webhook = operating.add(url=f"http://127.0.0.1:{port}/", types=["turn.waiting"])
    command = [sys.executable, "-c", code.replace("9000", str(port))]
    env = clean_environment(WEBHOOK_SECRET=webhook.secret)
    run_bots(game := ada.solo(turn_seconds=3600))
    clock.advance(seconds=20)

    with Process(command, tmp_path / "log", env) as backend:
        sockets = psutil.Process(backend.child.pid).net_connections
        eventually(lambda: psutil.CONN_LISTEN in [each.status for each in sockets()])
        deliver()

    assert outcomes() == ["HTTP 204"]
    assert f"{ada.id} It's your turn {game[-36:]}" in backend.output()

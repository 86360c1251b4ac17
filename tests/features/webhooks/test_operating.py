"""`spades-api webhook`, and the admin."""

from base64 import b64decode
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from common.problems import Problem
from games.features.webhooks import operating
from games.features.webhooks.models import Message, Webhook
from games.hooks import tell
from tests.admin.desk import ACTIONS, MESSAGES, WEBHOOKS, Desk, page, text

#: Only ever checked and stored. No test here makes an attempt at it.
URL = "https://studio:hunter2@backend.example/spades"


def webhook(*words):
    printed = StringIO()
    call_command("webhook", *words, stdout=printed, stderr=StringIO())
    return printed.getvalue()


@pytest.fixture
def root(db):
    return Desk("root", superuser=True)


def test_add_prints_the_secret_alone_and_list_prints_none(db):
    printed = webhook(
        "add", f" {URL}\n", "--events", "turn.waiting, Game.Ended,", "--events=game.ended"
    )

    added = Webhook.objects.get()
    assert (printed, added.url) == (f"{added.secret}\n", URL)
    assert len(b64decode(printed.strip().removeprefix("whsec_"), validate=True)) == 32
    shown = "https://***@backend.example/spades"
    assert webhook("list").split() == [str(added.pk), "on", "game.ended,turn.waiting", shown]


@pytest.mark.parametrize(("events", "why"), [("game.over", "'game.over' is not"), (",", "no type")])
def test_add_refuses_a_type_that_does_not_exist(db, events, why):
    with pytest.raises(CommandError, match=why):
        webhook("add", URL, "--events", events)

    assert not Webhook.objects.exists()


def test_remove_takes_an_id_its_start_or_a_url_that_only_one_has(db):
    first, second, _ = (operating.add(url=URL) for _ in range(3))

    for which, why in ((URL, "Several"), ("", "No webhook"), (str(first.pk)[:2], "No webhook")):
        with pytest.raises(CommandError, match=why):
            webhook("remove", which)
    for which in (str(first.pk).upper(), str(second.pk)[:8], URL):
        webhook("remove", which)

    assert webhook("list") == ""


@pytest.mark.once
@pytest.mark.parametrize(
    "url",
    ["http://backend:8000", "HTTP://10.0.0.7/a?b=c", "http://[::1]:9/", "https://bücher.example/é"],
)
def test_a_url_may_be_plain_and_private(url):
    assert operating.checked_url(url) == url


@pytest.mark.once
@pytest.mark.parametrize(
    "url",
    [
        *("", "backend.example/hook", "ftp://backend.example/", "http://", "http:///hook"),
        *("http://a:hunter2@b:port/", "http://b:0/", "http://b:70000/", "http://[::1/"),
        *("http://a b/", "http://b/\nHost: c", "http://b/\0", "http://b/\udcff", "http://xn--/"),
        pytest.param("http://b/" + "x" * 2000, id="long"),
    ],
    ids=ascii,
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(Problem, match="The URL") as refusal:
        operating.checked_url(url)

    assert "hunter2" not in refusal.value.detail


def test_a_superuser_adds_edits_switches_and_removes_a_webhook(root):
    assert "must look like" in root.save(f"{WEBHOOKS}add/", url="backend.example")
    landed = root.client.post(f"{WEBHOOKS}add/", {"url": URL, "types": "game.ended"}, follow=True)
    added = Webhook.objects.get()
    assert (added.url, added.types) == (URL, ["game.ended"])
    assert added.secret in landed.content.decode()

    root.save(page(WEBHOOKS, added), url=f"{URL}/2", types=[])
    root.act(WEBHOOKS, "switch_off", added)
    stored = Webhook.objects.values_list("url", "types", "on_since", "secret")
    assert stored.get() == (f"{URL}/2", [], None, added.secret)
    root.act(WEBHOOKS, "switch_on", added)
    tell("report.created", {})
    assert "1 waiting" in root.html(WEBHOOKS)
    assert [each.removeprefix("root ") for each in root.history(WEBHOOKS, added)] == [
        *("Added.", "Changed its URL and types.", "Switched off.", "Switched on.")
    ]
    secret = [at for at, html in root.crawl().items() if "hunter2" in html or "whsec_" in html]
    assert secret == [page(WEBHOOKS, added)]

    root.client.post(page(WEBHOOKS, added, "delete"), {"post": "yes"})
    assert not Webhook.objects.exists()
    assert "(deleted)" in root.html(ACTIONS)


def test_the_admin_shows_each_attempt_and_sends_a_message_again(root, listen, deliver, ada):
    receiver = listen(answer=410)
    game = ada.solo()
    deliver()
    message = Message.objects.get()
    assert "Switch it on first" in root.act(MESSAGES, "send_again", message)

    receiver.answer = 200
    root.act(WEBHOOKS, "switch_on", receiver.webhook)
    for _ in range(2):
        assert root.act(MESSAGES, "send_again", message) == "Queued again: 1 webhook message."
        deliver()

    assert [each.id for each in receiver.deliveries] == [str(message.pk)] * 3
    shown = text(root.html(page(MESSAGES, message)))
    assert (shown.count("HTTP 410"), shown.count("HTTP 200")) == (1, 2)
    for query in ({"q": game[-36:]}, {"state": "delivered"}, {"webhook": receiver.webhook.pk}):
        assert root.listed(MESSAGES, **query) == {str(message.pk)}
    assert root.listed(MESSAGES, state="given_up") == set()
    assert root.get(MESSAGES, webhook="x").url == f"{MESSAGES}?e=1"


def test_other_staff_see_and_change_nothing(receiver, deliver):
    manager = Desk("manager", group="Club managers")
    tell("report.created", {})
    deliver()
    message = Message.objects.get()

    pages = [WEBHOOKS, MESSAGES, f"{WEBHOOKS}add/", page(MESSAGES, message)]
    pages += [page(WEBHOOKS, receiver.webhook, what) for what in ("change", "delete", "history")]
    assert {manager.get(each).status_code for each in pages} == {403}
    assert manager.choose(MESSAGES, "send_again", message, confirmed="yes").status_code == 403
    assert "/admin/webhooks/" not in manager.html("/admin/")


def test_a_superuser_sees_no_message_of_a_report_about_themselves(root, receiver, ada, bo):
    for reported in (root, bo):
        ada.post("/reports", player=reported.id, reason="name")
    own, other = Message.objects.order_by("created_at")

    assert root.listed(MESSAGES) == {str(other.pk)}
    assert root.get(page(MESSAGES, own)).status_code != 200

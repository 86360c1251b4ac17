"""The first page says whether all is well, and what waits."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from clubs.models import Report
from common import roll_call
from common.admin import parts
from common.models import PARTS, Process
from games.models import Game
from games.people import days
from games.repair import rounds
from tests.admin.desk import GAMES, MESSAGES, PASSWORD, WEBHOOKS, Desk, page, text
from tests.admin.tables import finished, first_event, tamper
from tests.features.webhooks.conftest import deliver, listen, outbox
from tests.support.mailbox import Mailbox
from tests.support.outbox import send_due

__all__ = ["deliver", "listen", "outbox"]


@pytest.fixture
def running(db, clock, monkeypatch):
    """Call it to have the parts that are named answer the roll call."""

    def answer(*names):
        for name in ("_beats", "_answered"):
            monkeypatch.setattr(roll_call, name, {})
        for name in names:
            roll_call.beat(name)
        roll_call.answer()

    answer(*PARTS)
    return answer


def verdict(desk):
    return text(re.search(r'<p class="verdict.*?</p>', desk.html("/admin/"), re.S)[0])


def figures(desk):
    context = desk.get("/admin/").context
    return {each.label: each for level in ("trouble", "waiting", "fine") for each in context[level]}


def rows_behind(desk, figure):
    return desk.client.get(figure.address).context["cl"].result_count


def test_an_idle_server_is_well(root, running):
    assert verdict(root) == "All is well, and nothing waits for you."
    assert {label: each.value for label, each in figures(root).items() if each.value != "0"} == {
        "Web": "1 alive",
        "Worker": "1 alive",
        "Sweeper": "1 alive",
    }


@pytest.mark.twice
def test_each_figure_counts_the_rows_of_its_list(root, running, ada, bo, cy, clock):
    sound, broken, aside = (finished(ada) for _ in range(3))
    for game in (broken, aside):
        tamper(game, first_event(game, "bid_made").seq, hash="0" * 64)
    while rounds.audit_next():
        pass
    root.act(GAMES, "set_aside", aside)
    ada.solo(), ada.table()
    stuck = bo.solo()
    Game.objects.filter(pk=stuck[-36:]).update(due_at=clock.moment, sweep_at=clock.moment)
    Game.objects.exclude(pk=stuck[-36:]).exclude(sweep_at=None).update(
        due_at=clock.moment + timedelta(days=1)
    )
    for player in (bo, cy):
        ada.post("/reports", player=player.id, reason="name")
    cy.post("/queue")
    clock.advance(seconds=40)
    running(*PARTS)

    shown = figures(root)

    assert {
        label: (each.value, each.level)
        for label, each in shown.items()
        if "alive" not in each.value
    } == {
        "Stuck games": ("1", "trouble"),
        "Failed audits": ("1", "trouble"),
        "Games set aside": ("1", "waiting"),
        "Open reports": ("2", "waiting"),
        "Fair play flags": ("0", "fine"),
        "Games in play": ("2", "fine"),
        "Games audited": ("3", "fine"),
        "In the queue": ("1", "fine"),
    }
    assert shown["In the queue"].detail == "The longest wait is 40 seconds."
    assert verdict(root) == "Something is wrong: stuck games (1); failed audits (1)."
    for figure in shown.values():
        assert rows_behind(root, figure) == int(figure.value.split()[0]), figure
    assert f"Audited{parts.day(clock.moment)}".replace("\xa0", " ") in text(
        root.html(page(GAMES, sound))
    )
    assert "failed its audit" in root.html(page(GAMES, broken))


def test_a_silent_part_or_another_version_is_trouble(root, running, clock):
    clock.advance(seconds=20)
    running("web", "sweeper")
    assert verdict(root) == "Something is wrong: worker (down)."
    assert "Silent for 20 seconds" in root.html("/admin/common/process/")

    running(*PARTS)
    Process.objects.filter(part="sweeper").update(version="1.1.0")
    sweeper = figures(root)["Sweeper"]
    assert (sweeper.level, sweeper.detail[:13]) == ("trouble", "Version 1.1.0")


def test_it_shows_only_what_its_reader_may_see(root, manager, running, ada, listen):
    clerk, idle = Desk("clerk"), Desk("idle")
    clerk.player.user_permissions.add(Permission.objects.get(codename="view_report"))
    listen()
    ada.post("/reports", player=manager.id, reason="abuse")

    assert figures(root).keys() - figures(manager).keys() == {
        "Webhook messages failing",
        "Webhook messages given up",
    }
    assert [figures(each)["Open reports"].value for each in (root, manager)] == ["1", "0"]
    assert (list(figures(clerk)), clerk.get("/admin/").context["charts"]) == (["Open reports"], [])
    assert "no permission" in verdict(idle)


def test_a_count_stops_at_its_limit(root, ada, bo, monkeypatch):
    monkeypatch.setattr(parts, "MOST_COUNTED", 2)
    Report.objects.bulk_create(Report(reporter_id=ada.id, player_id=bo.id) for _ in range(3))

    assert figures(root)["Open reports"].value == "2+"


@pytest.mark.twice
def test_the_charts_count_each_day_and_link_to_it(root, nobody, ada, bo, clock):
    clock.moment = timezone.now() + timedelta(days=1)
    ada.solo(), ada.solo(), bo.solo()
    cy = nobody.guest()
    days.count_unsettled()
    ada.solo()  # after that day was first counted
    clock.advance(days=2)
    cy.solo()
    days.count_unsettled()

    charts = root.get("/admin/").context["charts"]

    assert {each.title: [point.values[0] for point in each.points[-3:]] for each in charts} == {
        "Games": [4, 0, 1],
        "Players": [2, 0, 1],
        "Sign-ups": [0, 0, 0],  # they were made at the real time
    }
    assert sum(point.values[0] for point in charts[2].points) == 4
    for chart in charts:
        assert len(chart.points) == 30
        for point in chart.points[-4:]:
            assert rows_behind(root, point) == point.values[0], (chart.title, point)


def test_a_webhook_shows_its_failures_its_last_error_and_why_it_is_off(
    root, listen, deliver, ada, clock, monkeypatch
):
    receiver = listen("game.started", answer=500)
    ada.solo(), ada.solo()
    deliver()
    assert figures(root)["Webhook messages failing"].value == "2"
    monkeypatch.setattr("games.features.webhooks.carrier.WebhookCarrier.retries", 1)
    clock.advance(seconds=10)
    deliver()

    assert "0 waiting, 2 given upHTTP 500, 0 seconds ago" in text(root.html(WEBHOOKS))
    given_up = figures(root)["Webhook messages given up"]
    assert (given_up.level, rows_behind(root, given_up)) == ("trouble", 2)
    first, second = root.listed(MESSAGES)
    assert "None" not in text(root.html(page(MESSAGES, first))).partition("Next attempt")[2]

    receiver.answer = 410
    root.act(MESSAGES, "send_again", first)
    deliver()
    assert "when its receiver answered 410" in root.html(page(WEBHOOKS, receiver.webhook.pk))
    assert figures(root)["Webhooks switched off"].level == "trouble"
    assert "Only a message that was given up" in root.act(MESSAGES, "discard", first)
    root.act(MESSAGES, "discard", second)
    for action in ("switch_on", "switch_off"):
        root.act(WEBHOOKS, action, receiver.webhook.pk)
    assert "Off, by staff" in root.html(WEBHOOKS)
    assert figures(root)["Webhook messages given up"].value == "0"


def test_failing_mail_shows_its_cause_and_no_address(root, dee, settings):
    with Mailbox() as mailbox:
        mailbox.receive_from(settings)
        mailbox.refusal = "550 No such user dee@example.com"
        dee.post("/me/email", email="dee@example.com", password=PASSWORD)
        send_due()

    figure = figures(root)["Mail failures in an hour"]

    assert (figure.value, figure.level) == ("1", "trouble")
    listed = unescape(root.html(figure.address))
    assert "SMTPRecipientsRefused (550)" in listed
    assert "example.com" not in listed

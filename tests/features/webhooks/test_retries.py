"""When a failed message is tried again, and how a busy receiver is given a rest."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from common.jobs.outbox import Outbox
from games.features.webhooks import operating
from games.features.webhooks.models import Message, Webhook
from tests.admin.desk import MESSAGES, WEBHOOKS, Desk, page, text
from tests.features.webhooks.test_delivery import AT_ONCE, outcomes, something_happens

HOUR = 3600
SCHEDULE = [5, 60, 300, 1800, *(hours * HOUR for hours in (2, 5, 10, 14, 20, 24))]


@pytest.fixture
def waits(clock):
    """The seconds until each message is due."""
    return lambda: [(each.due_at - clock.moment).total_seconds() for each in Message.objects.all()]


@pytest.fixture
def refuse(listen, deliver):
    """Gives a receiver that has refused one message with that status and those headers."""

    def refuse(status, headers):
        receiver = listen(answer=status)
        receiver.answer_headers = headers
        something_happens()
        deliver()
        receiver.answer = 204
        return receiver

    return refuse


def test_a_failure_is_retried_for_three_days_under_one_id(clock, listen, deliver, waits, caplog):
    receiver, began = listen(answer=500), clock.moment
    something_happens()
    deliver()

    for made, least in enumerate(SCHEDULE, start=1):
        [wait] = waits()
        assert least <= wait <= least * 1.2
        clock.advance(seconds=wait - 0.001)
        deliver()
        assert len(receiver.deliveries) == made
        clock.advance(milliseconds=2)
        deliver()
    assert timedelta(days=3) < clock.moment - began < timedelta(days=4)
    clock.advance(days=60)
    deliver()

    assert outcomes() == ["HTTP 500"] * 11
    assert {each.id for each in receiver.deliveries} == {str(Message.objects.get().pk)}
    assert all(each.message == receiver.deliveries[0].message for each in receiver.deliveries)
    assert "is given up: HTTP 500" in caplog.text


def test_messages_that_failed_together_are_not_retried_together(listen, deliver, waits):
    listen(answer=500)
    something_happens(8)
    deliver()

    assert len(set(waits())) > 4


NOON = "Wed, 21 Oct 2015 12:00:00 GMT"
ASKED = {
    "seconds": ({"Retry-After": "120"}, 120),
    "a date, by the receiver's clock": (
        {"Retry-After": "Wed, 21 Oct 2015 12:10:00 GMT", "Date": NOON},
        600,
    ),
    "an old form of date": ({"Retry-After": "Wed Oct 21 12:10:00 2015", "Date": NOON}, 600),
    "a fraction": ({"Retry-After": "90.5"}, 90.5),
    "less than the schedule": ({"Retry-After": "0"}, 5),
    "a date that is past": ({"Retry-After": NOON}, 5),
    "for ever": ({"Retry-After": "9" * 5000}, 24 * HOUR),
    "the last year": ({"Retry-After": "Fri, 31 Dec 9999 23:59:59 -2359"}, 24 * HOUR),
    "no such year": ({"Retry-After": f"Fri, 31 Dec {'9' * 30} 23:59:59 GMT"}, 5),
    "negative": ({"Retry-After": "-7"}, 5),
    "not a number": ({"Retry-After": "nan"}, 5),
    "words": ({"Retry-After": "soon\N{SUPERSCRIPT TWO}"}, 5),
}


@pytest.mark.parametrize("form", ASKED)
def test_retry_after_is_honoured(refuse, waits, form):
    headers, least = ASKED[form]

    refuse(429, headers)

    assert outcomes() == ["HTTP 429"]
    assert least <= waits()[0] <= least * 1.2


def test_a_date_from_a_receiver_that_gives_no_clock_is_read_by_ours(refuse, waits):
    refuse(503, {"Retry-After": format_datetime(datetime.now(UTC) + timedelta(hours=2), True)})

    assert HOUR < waits()[0] < 3 * HOUR


@pytest.mark.parametrize(
    ("status", "headers", "rest"),
    [
        *((status, {"Retry-After": "120"}, 120) for status in (429, 503)),
        *((status, {}, 5) for status in (429, 502, 504)),
    ],
)
def test_a_busy_receiver_gets_no_message_while_it_rests(
    clock, listen, refuse, deliver, status, headers, rest
):
    busy, other = refuse(status, headers), listen()
    something_happens()
    clock.advance(seconds=rest - 0.001)
    deliver()
    (restarted := Outbox()).do_round()
    assert (len(busy.deliveries), len(other.deliveries), restarted.in_hand) == (1, 1, {})

    clock.advance(seconds=rest * 0.2 + 0.002)
    deliver()

    assert len(busy.accepted("report.created")) == 2


def test_a_backlog_stops_at_the_first_refusals(clock, listen, deliver):
    receiver = listen(answer=429)
    something_happens(3 * AT_ONCE)
    deliver()

    assert len(receiver.deliveries) == AT_ONCE


def test_a_message_that_breaks_the_receiver_holds_up_no_other(refuse, deliver, waits):
    receiver = refuse(500, {"Retry-After": "120"})
    assert waits()[0] >= 120

    something_happens()
    deliver()

    assert len(receiver.accepted("report.created")) == 1


def test_the_admin_shows_a_rest_and_send_again_ends_it(clock, refuse, deliver):
    root, receiver = Desk("root", superuser=True), refuse(429, {"Retry-After": "7200"})
    something_happens()
    new, until = Message.objects.get(failures=0), clock.moment + timedelta(hours=2)
    assert f"On, resting until {until:%Y-%m-%d %H:%M:%S}" in text(root.html(WEBHOOKS))
    assert f"{until:%Y-%m-%d %H:%M:%S}" in text(root.html(page(MESSAGES, new)))

    root.act(MESSAGES, "send_again", new)
    deliver()

    assert len(receiver.accepted("report.created")) == 1


def test_a_new_url_does_not_inherit_a_rest(clock, refuse, deliver):
    receiver = refuse(429, {"Retry-After": "7200"})
    something_happens()

    for url, delivered in ((receiver.url, 0), (f"{receiver.url}/2", 1)):
        operating.edit(Webhook.objects.get(), url=url, types=[])
        deliver()
        assert len(receiver.accepted("report.created")) == delivered

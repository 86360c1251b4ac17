"""Email and resets, through a real SMTP server."""

import logging
import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubs.models import MailCode, Player
from common import limits
from spades_api.configuration import logs
from tests.accounts.mails import EVE
from tests.api.world import PASSWORD, everything_stored, register
from tests.support.mailbox import SENDER
from tests.support.outbox import send_due
from tests.support.ports import spare_port

NEW_PASSWORD = "king of trumps"
REFUSED = (401, "invalid_credentials")


def confirming(code):
    return "POST", "/auth/email/confirm", {"code": code}


def resetting(code, password=NEW_PASSWORD):
    return "POST", "/auth/reset/confirm", {"code": code, "new_password": password}


def test_an_address_is_the_players_only_once_they_confirm_it(nobody, eve, ada, mailbox, mails):
    body = {"email": " Eve@Example.COM\n", "password": PASSWORD}
    assert eve.refusal("POST", "/me/email", body | {"password": "wrong"}) == REFUSED
    assert eve.send("POST", "/me/email", body, headers={"Host": "a.localhost"}).status_code == 204
    send_due()
    sent = mailbox.take(EVE)
    (code,) = re.findall(
        r"^https://spades\.example/#/confirm\?code=([0-9a-f]{32})\r$", sent.get_content(), re.M
    )

    assert (sent["From"], sent["To"]) == (SENDER, EVE)
    assert code not in repr(everything_stored())
    assert eve.get("/me")["email"] is None
    nobody.post("/auth/reset", email=EVE)
    assert mails.none_is_sent()
    assert ada.refusal(*confirming(code)) == REFUSED
    assert eve.send(*confirming(f" {code.upper()}\n")).status_code == 204
    assert eve.get("/me")["email"] == EVE
    assert eve.refusal(*confirming(code)) == REFUSED
    assert EVE not in repr(ada.get(f"/players/{eve.id}"))


@pytest.mark.once
def test_what_is_no_address_is_refused(nobody, mailbox):
    wrong = ["eve", "eve@", f"{EVE}\nBcc: a@b.example", f"{EVE}, a@b.example", f"Eve <{EVE}>"]
    for each in [
        *wrong,
        '"a\\ b"@example.com',
        "\u0131@example.com",
        "e" * 250 + "@example.com",
        "eve@\u2603.example",
        "eve@a\u200d.example",
    ]:
        assert nobody.refusal("POST", "/auth/reset", {"email": each}) == (400, "invalid"), each


def test_an_address_has_one_player(nobody, eve, mails):
    bo = register(nobody, "bo")
    too_late = mails.to_confirm(bo)
    mails.set_email(eve)

    assert bo.refusal(*confirming(too_late)) == REFUSED
    assert bo.post("/me/email", email=EVE.upper(), password=PASSWORD) is None
    assert mails.none_is_sent()
    assert (eve.get("/me")["email"], bo.get("/me")["email"]) == (EVE, None)


def test_a_reset_sets_the_password_and_signs_every_other_device_out(nobody, eve, mails):
    mails.set_email(eve)
    code, spare = mails.to_reset(), mails.to_reset()

    assert nobody.refusal(*resetting(code, "short")) == (400, "invalid")
    again = nobody.signed_in(nobody.send(*resetting(code)).json())

    assert again.get("/me") == again.player == eve.player | {"email": EVE}
    assert eve.refusal("GET", "/me") == (401, "not_authenticated")
    assert nobody.post("/auth/login", username="eve", password=NEW_PASSWORD)
    old = {"username": "eve", "password": PASSWORD}
    assert nobody.refusal("POST", "/auth/login", old) == REFUSED
    for each in (code, spare, "nonsense"):
        assert nobody.refusal(*resetting(each)) == REFUSED


def test_an_unknown_address_costs_the_same_queries_and_is_not_kept(nobody, eve, mails):
    def statements(email):
        with CaptureQueriesContext(connection) as queries:
            assert nobody.send("POST", "/auth/reset", {"email": email}).status_code == 204
        return [query["sql"].split()[0] for query in queries]

    mails.set_email(eve)
    unknown = statements("stranger@example.com")

    assert "stranger" not in repr(everything_stored())
    assert mails.none_is_sent()
    assert not MailCode.objects.exists()
    assert unknown == statements(EVE)


def test_a_code_serves_one_purpose_for_an_hour(nobody, eve, mails, clock):
    mails.set_email(eve)
    to_reset, to_confirm = mails.to_reset(), mails.to_confirm(eve, "new@example.com")
    assert nobody.refusal(*resetting(to_confirm)) == eve.refusal(*confirming(to_reset)) == REFUSED
    clock.advance(seconds=1)
    younger = mails.to_reset()

    clock.advance(hours=1, seconds=-1)

    assert nobody.refusal(*resetting(to_reset)) == eve.refusal(*confirming(to_confirm)) == REFUSED
    assert nobody.send(*resetting(younger)).status_code == 200


def _change_password(eve, mails):
    eve.post("/auth/password", old_password=PASSWORD, new_password=PASSWORD)


def _change_password_as_django_does(eve, mails):
    player = Player.objects.get()
    player.set_password(PASSWORD)
    player.save()


def _change_email_and_back(eve, mails):
    mails.set_email(eve, "other@example.com")
    mails.set_email(eve)


@pytest.mark.parametrize(
    "change", [_change_password, _change_password_as_django_does, _change_email_and_back]
)
def test_a_change_of_password_or_email_voids_every_code(nobody, eve, mails, change):
    mails.set_email(eve)
    to_reset, to_confirm = mails.to_reset(), mails.to_confirm(eve, "new@example.com")

    change(eve, mails)

    assert nobody.refusal(*resetting(to_reset)) == eve.refusal(*confirming(to_confirm)) == REFUSED


@pytest.mark.parametrize("change", [{"is_staff": True}, {"is_active": False}], ids=str)
def test_reset_does_nothing_for_staff_or_a_suspended_account(nobody, eve, mails, change):
    mails.set_email(eve)
    earlier = mails.to_reset()
    Player.objects.update(**change)

    nobody.post("/auth/reset", email=EVE)

    assert mails.none_is_sent()
    assert nobody.refusal(*resetting(earlier)) == REFUSED


def test_deleting_an_account_erases_its_addresses_and_codes(nobody, eve, mails):
    mails.set_email(eve)
    code = mails.to_reset()
    eve.post("/me/email", email="new@example.com", password=PASSWORD)

    eve.delete("/me")

    assert "example.com" not in repr(everything_stored())
    assert mails.none_is_sent()
    assert nobody.refusal(*resetting(code)) == REFUSED
    mails.set_email(register(nobody, "bo"))


@pytest.mark.once
def test_confirmations_do_not_use_up_an_addresss_resets(nobody, eve, mails, settings, monkeypatch):
    settings.RATE_LIMITS, settings.REDIS_URL = True, ""
    monkeypatch.setattr(limits, "MAILS", replace(limits.MAILS, what=eve.id, most=1))
    mails.set_email(eve)

    assert mails.to_reset()
    assert nobody.refusal("POST", "/auth/reset", {"email": EVE.upper()}) == (429, "rate_limited")


def test_a_mail_that_fails_is_tried_again_and_logged_without_its_address(
    eve, mailbox, clock, settings, caplog
):
    eve.post("/me/email", email=EVE, password=PASSWORD)
    settings.EMAIL_PORT = spare_port()
    send_due()
    settings.EMAIL_PORT, mailbox.refusal = mailbox.port, f"451 <{EVE}> is greylisted"
    clock.advance(seconds=6)
    send_due()
    mailbox.refusal = None
    clock.advance(seconds=59)
    send_due()
    assert mailbox.mails == []

    clock.advance(seconds=13)
    send_due()

    eve.post("/auth/email/confirm", code=mailbox.code(EVE))
    assert "ConnectionRefusedError" in caplog.text
    assert "SMTPRecipientsRefused (451)" in caplog.text
    assert EVE not in caplog.text


def test_a_mail_is_given_up_in_the_end(eve, mailbox, clock):
    mailbox.refusal = "450 Mailbox busy"
    eve.post("/me/email", email=EVE, password=PASSWORD)

    for _ in range(8):
        send_due()
        clock.advance(minutes=36)

    assert mailbox.callers == 5


def test_a_permanent_refusal_is_final(eve, mailbox, clock):
    mailbox.refusal = "550 No such user"
    eve.post("/me/email", email=EVE, password=PASSWORD)

    for _ in range(2):
        send_due()
        clock.advance(minutes=36)

    assert mailbox.callers == 1


@pytest.mark.parametrize("opened", [0, 1], ids=["the first", "the second"])
def test_a_mail_that_was_delivered_with_no_answer_keeps_its_code(
    eve, mailbox, clock, settings, opened
):
    eve.post("/me/email", email=EVE, password=PASSWORD)
    mailbox.mute, settings.EMAIL_TIMEOUT = True, 0.1
    while not mailbox.mails:  # on a busy machine an earlier step may time out
        MailCode.objects.update(failures=0)
        send_due()
        clock.advance(seconds=6)
    mailbox.mute, settings.EMAIL_TIMEOUT = False, 60
    send_due()
    codes = [mailbox.code(EVE), mailbox.code(EVE)]
    assert len(eve.get("/me/export")["unconfirmed_emails"]) == 1

    eve.post("/auth/email/confirm", code=codes.pop(opened))

    assert eve.refusal(*confirming(codes[0])) == REFUSED


def test_each_address_that_is_replaced_is_told(eve, mailbox, mails):
    mails.set_email(eve)
    mails.set_email(eve)
    assert mails.none_is_sent()
    code = mails.to_confirm(eve, "new@example.com")

    eve.post("/auth/email/confirm", code=code)
    eve.post("/auth/password", old_password=PASSWORD, new_password=NEW_PASSWORD)
    send_due()

    [(recipients, notice)] = mailbox.mails
    assert recipients == [EVE]
    assert "no longer the email of the Spades account eve" in notice.get_content()
    assert "new@" not in notice.get_content()
    assert EVE not in repr(everything_stored())


def test_an_international_domain_is_mailed_as_itself_however_it_is_spelt(nobody, eve, mailbox):
    on_the_wire = "ada@xn--strae-oqa.example"
    eve.post("/me/email", email="Ada@Straße.example", password=PASSWORD)
    send_due()

    assert [recipients for recipients, _ in mailbox.mails] == [[on_the_wire]]
    eve.post("/auth/email/confirm", code=mailbox.code(on_the_wire))
    assert eve.get("/me")["email"] == "ada@straße.example"
    for spelling in (on_the_wire.upper(), "ada@\uff53traße\u3002example", "ada@strasse.example"):
        nobody.post("/auth/reset", email=spelling)
    send_due()
    assert [recipients for recipients, _ in mailbox.mails] == [[on_the_wire]] * 2


@pytest.mark.once
def test_a_log_line_masks_an_address_and_a_code():
    words = "<o'hara+x@mail.example.com> got https://a.example/#/reset?code=5d41402abc4b2a76"
    record = logging.LogRecord("library", logging.ERROR, "", 0, words, None, None)

    line = logs.text_formatter().format(record)

    assert "<***> got https://a.example/#/reset?code=***" in line

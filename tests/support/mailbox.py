"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import re
from email import message_from_bytes, policy
from functools import cache

from aiosmtpd.controller import Controller

from tests.support.play import eventually
from tests.support.ports import spare_port

SENDER = "Spades <spades@example.com>"


class Mailbox:
    """It answers each recipient with `refusal` if there is one, and not at all while `hanging`.

    While `mute`, it takes a mail and does not say so.
    """

    def __init__(self):
        self.mails, self.refusal, self.hanging, self.callers = [], None, False, 0
        self.mute = False
        self.port = spare_port()
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self._controller.start()
        url = f"smtp://127.0.0.1:{self.port}"
        self.environment = {"SPADES_EMAIL_URL": url, "SPADES_EMAIL_FROM": SENDER}

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.callers += 1
        while self.hanging:
            await asyncio.sleep(0.02)
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        self.mails.append((envelope.rcpt_tos, mail))
        while self.mute:
            await asyncio.sleep(0.02)
        return "250 OK"

    def receive_from(self, settings):
        """Turn mail on in this process. No job runs there: call `send_due`."""
        settings.MAIL_IS_ON, settings.PUBLIC_URL = True, "https://spades.example"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", self.port
        settings.DEFAULT_FROM_EMAIL = SENDER

    def take(self, address):
        """The oldest unread mail to the address, once there is one."""
        found = eventually(lambda: [each for each in self.mails if each[0] == [address]])[0]
        self.mails.remove(found)
        return found[1]

    def link(self, address):
        (link,) = re.findall(r"https?://\S+", self.take(address).get_content())
        return link

    def code(self, address):
        return self.link(address).rpartition("code=")[2]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.hanging = self.mute = False
        self._controller.stop()


@cache
def shared_mailbox():
    """For the tests that do it no harm. Each should use addresses of its own."""
    return Mailbox()

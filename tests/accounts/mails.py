"""Asking for mails and reading them, in a process with no worker."""

from tests.api.world import PASSWORD
from tests.support.outbox import send_due

EVE = "eve@example.com"


class Mails:
    def __init__(self, nobody, mailbox):
        self.nobody, self.mailbox = nobody, mailbox

    def to_confirm(self, caller, email=EVE):
        send_due()  # a notice that was waiting would go side by side with it, and might come last
        caller.post("/me/email", email=email, password=PASSWORD)
        return self._code(email)

    def set_email(self, caller, email=EVE):
        caller.post("/auth/email/confirm", code=self.to_confirm(caller, email))

    def to_reset(self, email=EVE):
        send_due()
        self.nobody.post("/auth/reset", email=email)
        return self._code(email)

    def none_is_sent(self):
        send_due()
        return self.mailbox.mails == []

    def _code(self, email):
        """That of the newest mail."""
        send_due()
        del self.mailbox.mails[:-1]
        return self.mailbox.code(email)

"""The services that a frozen server talks to, all on loopback."""

import json
from contextlib import ExitStack

from tests.support.mailbox import Mailbox
from tests.support.provider import Provider
from tests.support.receiver import Receiver

#: Only names in tokens: one provider on loopback signs for them all.
STUDIO, GOOGLE, BARE_GOOGLE = ISSUERS = (
    "https://id.example.com",
    "https://accounts.google.com",
    "accounts.google.com",
)


class Outside(ExitStack):
    def __enter__(self):
        self.mailbox = self.enter_context(Mailbox())
        self.provider = self.enter_context(Provider())
        self.receivers = {name: self.enter_context(Receiver()) for name in ("failing", "gone")}
        providers = [self.provider.entry | {"issuer": issuer} for issuer in ISSUERS]
        self.settings = self.mailbox.environment | {
            "SPADES_PUBLIC_URL": "https://spades.example",
            "SPADES_OIDC_PROVIDERS": json.dumps(providers),
        }
        return self

    def id_token(self, issuer, subject):
        return self.provider.token(subject, iss=issuer)

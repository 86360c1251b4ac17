"""Who is calling."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from clubs.accounts import accounts
from clubs.models import Player, Token
from common.db import batch
from common.problems import Problem


def bearer_digest(request: Request) -> str | None:
    """The hash of the secret that the request sends, if it sends one."""
    header = request.META.get("HTTP_AUTHORIZATION")
    if not header:
        return None
    scheme, _, secret = header.partition(" ")
    if scheme.lower() != "bearer":
        detail = "Send the header 'Authorization: Bearer TOKEN'."
        raise Problem("not_authenticated", detail, "no_token")
    return accounts.digest_of(secret.strip())


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Player, Token] | None:
        if (digest := bearer_digest(request)) is None:
            return None
        token = batch.read_ahead(digest) or accounts.good_tokens([digest]).get(digest)
        if token is None:
            detail = "This token is unknown, has expired or has been revoked."
            raise Problem("not_authenticated", detail, "bad_token")
        return token.player, token


class StreamTicketAuthentication(BaseAuthentication):
    """For streams alone: a browser's EventSource cannot send a header."""

    def authenticate(self, request: Request) -> tuple[Player, Token] | None:
        ticket = request.query_params.get("ticket")
        if ticket is None:
            return None
        token = accounts.token_for_stream_ticket(ticket)
        if token is None:
            raise Problem(
                "not_authenticated", "This ticket is unknown, expired or revoked.", "bad_token"
            )
        return token.player, token

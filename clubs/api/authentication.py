"""Who is calling."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from clubs.accounts import accounts
from clubs.models import Player, Token
from common.db import batch
from common.problems import Problem


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Player, Token] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer":
            raise Problem(
                "not_authenticated", "Send the header 'Authorization: Bearer TOKEN'.", "no_token"
            )
        digest = accounts.digest_of(secret.strip())
        token = batch.read_ahead(digest) or accounts.good_tokens([digest]).get(digest)
        if token is None:
            raise Problem(
                "not_authenticated", "This token is unknown or has been revoked.", "bad_token"
            )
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

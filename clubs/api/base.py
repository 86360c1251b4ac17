"""A route that knows which player is calling."""

from typing import cast

from rest_framework.request import Request

from clubs.models import Player, Token
from common import limits
from common.api.base import BaseRoute


class Route(BaseRoute):
    @property
    def player(self) -> Player:
        return cast(Player, self.request.user)

    @property
    def token(self) -> Token:
        return cast(Token, self.request.auth)

    @property
    def secret(self) -> str | None:
        """The caller's token as they sent it."""
        header: str = self.request.META.get("HTTP_AUTHORIZATION", "")
        return header.partition(" ")[2].strip() or None

    def check_throttles(self, request: Request) -> None:
        if request.auth:
            limits.REQUESTS.spend(self.player.pk)


class OpenRoute(Route):
    """A route for anyone, which does not look at a token."""

    authentication_classes = ()
    permission_classes = ()

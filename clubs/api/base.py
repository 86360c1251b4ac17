"""A route that knows which player is calling."""

from typing import Any, cast

from rest_framework.request import Request

from clubs.accounts.accounts import refuse_if_suspended
from clubs.models import IdempotencyKey, Player, Token
from common import limits
from common.api.base import BaseRoute


class Route(BaseRoute):
    #: The methods that a suspended player may call.
    open_to_the_suspended: tuple[str, ...] = ()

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
            if request.method not in self.open_to_the_suspended:
                refuse_if_suspended(self.player)

    def first_use(self, key: str, **columns: Any) -> tuple[IdempotencyKey, bool]:
        """The row of an `Idempotency-Key`, and whether it is new."""
        return IdempotencyKey.objects.get_or_create(player=self.player, key=key, defaults=columns)


class OpenRoute(Route):
    """A route for anyone, which does not look at a token."""

    authentication_classes = ()
    permission_classes = ()

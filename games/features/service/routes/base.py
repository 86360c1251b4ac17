"""What the service's routes share: the key, its scope, and writing once."""

from collections.abc import Callable, Sequence
from typing import Any, cast
from uuid import UUID

from django.db.models import Model
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from clubs.accounts import accounts
from clubs.api.authentication import bearer_digest
from clubs.api.creation import HEADER, once_a_key, request_digest
from clubs.models import Player
from common import history
from common.api.base import BaseRoute
from common.api.openapi import Handler, operation
from common.db import write_transaction
from common.problems import Problem, not_found
from games.features.service import keys, players
from games.features.service.hooks import REQUESTS
from games.features.service.models import Key, KeyedRequest


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[history.Program, Key]:
        if (digest := bearer_digest(request)) is None:
            detail = "Send the header 'Authorization: Bearer KEY'."
            raise Problem("not_authenticated", detail, "no_token")
        if key := keys.live().filter(digest=digest).first():
            return history.Program(key.name), key
        if accounts.good_tokens([digest]):
            raise Problem("forbidden", "This takes a key, and not a player's token.", "needs_key")
        raise Problem("not_authenticated", "This key is unknown or has been revoked.", "bad_token")


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_requirement(self, auto_schema: Any) -> dict[str, list[str]]:
        return {self.name: [auto_schema.view.scope_of(auto_schema.method)]}

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `spades-api key add`."}


class ServiceRoute(BaseRoute):
    tag = "service"
    authentication_classes = (KeyAuthentication,)
    #: The scope that reading takes, and the one that any other method does.
    reads, writes = "read", ""

    def scope_of(self, method: str | None) -> str:
        return self.reads if method in ("GET", "HEAD") else self.writes

    def check_permissions(self, request: Request) -> None:
        self.require(self.scope_of(request.method))

    def check_throttles(self, request: Request) -> None:
        REQUESTS.spend(self.key.pk)

    def require(self, scope: str) -> None:
        if scope not in self.key.scopes:
            detail = f"This takes a key with the scope `{scope}`."
            raise Problem("forbidden", detail, "needs_scope", scope=scope)

    @property
    def key(self) -> Key:
        return cast(Key, self.request.auth)

    @property
    def program(self) -> history.Program:
        return cast(history.Program, self.request.user)

    def first_use(self, key: str, **columns: Any) -> tuple[KeyedRequest, bool]:
        return KeyedRequest.objects.get_or_create(key_name=self.key.name, key=key, defaults=columns)

    def note(self, obj: Model, change: history.Change | None) -> None:
        history.record(self.program, obj, change)

    def named_player(self, player_id: UUID | None = None) -> Player:
        """By default, the one in the path."""
        found = players.known().filter(pk=player_id or self.kwargs["player_id"]).first()
        if found is None:
            raise not_found("player")
        return found


def reading(name: str, *, errors: Sequence[str] = (), **more: Any) -> Callable[[Handler], Handler]:
    return operation(name, errors=["forbidden", *errors], **more)


def writing(
    name: str,
    *,
    again: Callable[[Any, Any], Any] | None,
    lasting: bool = False,
    errors: Sequence[str] = (),
    **more: Any,
) -> Callable[[Handler], Handler]:
    """One transaction holds the change and its history. With no `again`, it ignores repeats."""

    def around(handler: Callable[..., Any]) -> Callable[..., Any]:
        whole = write_transaction()(handler)
        if again is None:
            return whole
        return once_a_key(whole, again=again, digest=_digest, lasting=lasting)

    repeats = ["idempotency_key_reused"] if again else []
    return operation(
        name,
        parameters=[HEADER] if again else [],
        errors=["forbidden", "not_found", *repeats, *errors],
        around=around,
        **more,
    )


def _digest(route: ServiceRoute) -> str:
    return request_digest(route, route.request.method)

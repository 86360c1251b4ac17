"""Making, finding and revoking keys."""

import secrets
from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from clubs.accounts import claims
from clubs.accounts.accounts import digest_of
from common.api.fields import NAME_LENGTH, validate_name
from common.db import write_transaction
from common.history import Change
from common.problems import Problem
from games.features.service.models import SCOPES, Key

#: So that a key which has strayed into a repository or a chat can be recognised.
PREFIX = "spk_"


def live() -> QuerySet[Key]:
    return Key.objects.filter(revoked_at=None)


def still_good(digests: Collection[str]) -> set[str]:
    return set(live().filter(digest__in=digests).values_list("digest", flat=True))


def add(*, name: str, scopes: Collection[str]) -> tuple[Key, str]:
    """The key, and its secret."""
    validate_name(name)
    if len(name) > NAME_LENGTH:
        raise Problem("invalid", f"A name has at most {NAME_LENGTH} characters.")
    if not scopes or {*scopes} - SCOPES.keys():
        raise Problem("invalid", f"A key has one or more of these scopes: {', '.join(SCOPES)}.")
    secret, chosen = PREFIX + secrets.token_urlsafe(32), [each for each in SCOPES if each in scopes]
    with write_transaction():
        if not claims.is_free(f"key {name}", live().filter(name=name)):
            raise Problem("invalid", f"There is a key named {name} already.")
        return Key.objects.create(name=name, scopes=chosen, digest=digest_of(secret)), secret


def revoke(key: Key) -> Change | None:
    with write_transaction():
        revoked = live().filter(pk=key.pk).update(revoked_at=timezone.now())
    return Change("Revoked.") if revoked else None

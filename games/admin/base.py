"""What the pages of games and invites share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest

from common.admin.base import ServiceAdmin
from common.problems import Problem
from games.services.audit import UNREADABLE

logger = logging.getLogger(__name__)


class ReadOnlyAdmin(ServiceAdmin):
    """No form edits these rows. The permission to change them allows only their actions."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_intervene_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)


@contextmanager
def unreadable_as_refusal() -> Iterator[None]:
    """A damaged game is just what staff come to look at. The error itself might quote a card."""
    try:
        yield
    except UNREADABLE as error:
        logger.warning("A game's log could not be read: %s", type(error).__name__)
        raise Problem("server_error", "The game's log is damaged. Audit it to see where.") from None

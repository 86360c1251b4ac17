"""What the pages of games, invites and reports share."""

import json
from typing import Any
from uuid import UUID

from django.http import HttpRequest

from clubs.admin.history import NamedHistory
from clubs.admin.marks import marked
from common.admin.base import ServiceAdmin, column, nobody
from common.admin.links import link_to
from games.models import Game


class ReadOnlyAdmin(NamedHistory, ServiceAdmin):
    """No form edits these rows. The permission to change them allows only their actions."""

    has_add_permission = has_change_permission = nobody
    club_name = column("Club", "club", marked, ordering="club__name")

    def has_intervene_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)


def game_link(game_id: UUID | None) -> str:
    """It costs no query."""
    return link_to(Game(pk=game_id))


def options_in_words(options: dict[str, Any]) -> str:
    """The rule options that an organiser chose."""
    return ", ".join(f"{name}: {json.dumps(value)}" for name, value in options.items()) or "None"

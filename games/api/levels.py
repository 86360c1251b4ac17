"""Listing the bot levels."""

from rest_framework.serializers import BooleanField, CharField

from clubs.api.base import OpenRoute
from common.api.fields import Shape
from common.api.openapi import Json, operation, page_of
from games.bots.levels import BUILT_IN, LEVELS


class ListedLevel(Shape):
    id = CharField(help_text="For `bot_level` and `partner_level`.")
    built_in = BooleanField(help_text="False for one that a package adds.")


class LevelsRoute(OpenRoute):
    tag = "games"

    @operation("list_bot_levels", answer=page_of(ListedLevel))
    def get(self) -> Json:
        """The built-in levels from the weakest, and then any others. They come in one page."""
        results = [{"id": name, "built_in": name in BUILT_IN} for name in LEVELS]
        return {"results": results, "next": None}

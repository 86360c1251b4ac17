"""Listing the presets and the rule options."""

from clubs.api.base import OpenRoute
from common.api.base import PageQuery
from common.api.openapi import Json, operation, page_of
from common.api.pages import bad_cursor
from games.api.rules import Preset, RuleOption, show_options, show_preset
from games.engine.presets import PRESETS


# A newcomer chooses a game before becoming a player.
class PresetsRoute(OpenRoute):
    tag = "games"

    @operation("list_presets", answer=page_of(Preset), parameters=[PageQuery])
    def get(self) -> Json:
        """The named sets of rules."""
        query, keys = self.query(PageQuery), list(PRESETS)
        if query.get("cursor", keys[0]) not in keys:
            raise bad_cursor()
        start = keys.index(query.get("cursor", keys[0]))
        shown, rest = keys[start : start + query["limit"]], keys[start + query["limit"] :]
        more = self.link("cursor", rest[0]) if rest else None
        return {"results": [show_preset(key) for key in shown], "next": more}


class RuleOptionsRoute(PresetsRoute):
    @operation("list_rule_options", answer=page_of(RuleOption))
    def get(self) -> Json:
        """Every option of `rules`, in the order for a form. They come in one page."""
        return {"results": show_options(), "next": None}

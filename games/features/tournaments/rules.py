"""The rules of a tournament's boards."""

from collections.abc import Mapping
from typing import Any

from common.problems import invalid
from games.api.rules import chosen_rules
from games.engine.presets import choose_rules
from games.engine.rules import Rules

#: Between the preset and the options: one hand, in which a bag costs what it would in a long game.
_ONE_HAND = {
    "blind_nil": False,
    "blind_nil_behind": 0,
    "max_hands": 1,
    "bag_limit": 1,
    "bag_penalty": 10,
}


def rules_of(preset: str, options: Mapping[str, Any] | None = None) -> Rules:
    return choose_rules({**_ONE_HAND, **(options or {})}, preset)


def check_rules(preset: str, options: Mapping[str, Any]) -> None:
    if chosen_rules({**_ONE_HAND, **options}, preset).max_hands != 1:
        raise invalid("rules.max_hands", "A board is one hand.", "too_high", max=1)

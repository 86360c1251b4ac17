"""Named sets of rules, and how a table's rules follow from a preset and a few options."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from games.engine.rules import OPTIONS, Rules


class Preset(NamedTuple):
    name: str
    description: str
    options: Mapping[str, Any]  # where it differs from the defaults

    @property
    def rules(self) -> Rules:
        return choose_rules(self.options)


#: Stored games and tournaments name these, so an entry is never renamed, changed or removed.
PRESETS = {
    "standard": Preset("Standard", "Bid what you like, with Nil and Blind Nil, to 500.", {}),
    "quick": Preset(
        "Quick",
        "To 250, and five hands at most. Five bags cost 50, and a score of -100 loses.",
        {
            "target_score": 250,
            "losing_score": -100,
            "max_hands": 5,
            "bag_limit": 5,
            "bag_penalty": 50,
        },
    ),
    "jjdd": Preset(
        "Joker-Joker-Deuce-Deuce",
        "Two jokers and two deuces top the trumps. A team bids at least 4, ten made scores 200, "
        "and Blind Nil is for a team that is 100 behind.",
        {"jjdd": True, "min_contract": 4, "ten_for_200": True, "blind_nil_behind": 100},
    ),
    "whiz": Preset(
        "Whiz",
        "Bid the number of your spades, or Nil. A score of -200 loses.",
        {"bidding": "whiz", "losing_score": -200},
    ),
    "mirror": Preset(
        "Mirror",
        "Bid exactly the number of your spades. A score of -200 loses.",
        {"bidding": "mirror", "losing_score": -200},
    ),
    "suicide": Preset(
        "Suicide",
        "One partner bids Nil, and the other at least 4. A score of -200 loses.",
        {"bidding": "suicide", "losing_score": -200},
    ),
}


def check_options(options: Mapping[str, Any]) -> None:
    """Raise ValueError for an unknown option, or for a value of the wrong type or range."""
    for name in options:
        if name not in OPTIONS:
            raise ValueError(f"{name!r} is not an option: give {', '.join(OPTIONS)}")
    msgspec.convert(options, Rules)


def choose_rules(options: Mapping[str, Any], preset: str = "standard") -> Rules:
    """The preset with `options` on top, and what those imply. See `Rules.contradiction`."""
    chosen = {**PRESETS[preset].options, **options}
    implied = {
        other: needed
        for name in Rules(**chosen).chosen
        for other, needed in OPTIONS[name].needs.items()
        if needed != OPTIONS[other].default
    }
    return Rules(**implied | chosen)


def preset_of(rules: Rules) -> str:
    """The preset that has exactly these rules, or nothing."""
    return next((key for key, preset in PRESETS.items() if preset.rules == rules), "")

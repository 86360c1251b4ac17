"""Rules as a log stores them: a version's number, and exactly that version's options."""

from typing import Any

import msgspec

from games.engine.rules import OPTIONS, RULES_VERSION, Rules


def options_of(version: int) -> tuple[str, ...]:
    return tuple(name for name, option in OPTIONS.items() if option.since <= version)


def encode_rules(rules: Rules) -> tuple[int, dict[str, Any]]:
    """The oldest version that can hold `rules`, and their stored form in it.

    So a new option changes nothing in a game that leaves it at its default.
    """
    version = max((OPTIONS[name].since for name in rules.chosen), default=1)
    return version, {name: getattr(rules, name) for name in options_of(version)}


def decode_rules(version: int, stored: dict[str, Any]) -> Rules:
    """Options that came after `version` take their defaults. Raises ValueError for a bad form."""
    if not 1 <= version <= RULES_VERSION or stored.keys() != set(options_of(version)):
        raise ValueError(f"These are not the options of rules version {version}.")
    msgspec.convert(stored, Rules)  # only to check: its own result has no defaults in `vars`
    rules = Rules(**stored)
    if found := rules.contradiction:
        raise ValueError(found.detail)
    return rules

"""Rules as a log stores them: a version's number, and exactly that version's options."""

from dataclasses import fields
from itertools import chain
from typing import Any

import msgspec

from games.engine.rules import OPTIONS_ADDED, Rules

_DEFAULTS = {option.name: option.default for option in fields(Rules)}


def options_of(version: int) -> tuple[str, ...]:
    added = (names for since, names in OPTIONS_ADDED.items() if since <= version)
    return tuple(chain.from_iterable(added))


def encode_rules(rules: Rules) -> tuple[int, dict[str, Any]]:
    """The oldest version that can hold `rules`, and their stored form in it.

    So a new option changes nothing in a game that leaves it at its default.
    """
    chosen = {name for name, value in vars(rules).items() if value != _DEFAULTS[name]}
    version = min(each for each in OPTIONS_ADDED if chosen <= set(options_of(each)))
    return version, {name: getattr(rules, name) for name in options_of(version)}


def decode_rules(version: int, stored: dict[str, Any]) -> Rules:
    """Options that came after `version` take their defaults. Raises ValueError for a bad form."""
    if version not in OPTIONS_ADDED or stored.keys() != set(options_of(version)):
        raise ValueError(f"These are not the options of rules version {version}.")
    msgspec.convert(stored, Rules)  # only to check: its own result has no defaults in `vars`
    rules = Rules(**stored)
    if found := rules.contradiction:
        raise ValueError(found.detail)
    return rules

"""Frozen records. Released logs look like these for ever: never edit or regenerate one."""

import json
from pathlib import Path

NAMES = ("standard", "deuces", "jokers", "both", "abandoned")


def path_of(name):
    return Path(__file__).with_name(f"{name}.json")


def load(name):
    return json.loads(path_of(name).read_bytes())

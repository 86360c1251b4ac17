"""What differs between two views, for a stream that sends only that."""

from orjson import dumps

from games.engine.events import Json


class FieldLost(Exception):
    """An object has lost a field, which no change can say."""


def changes(old: Json, new: Json) -> Json:
    """An object holds only its own changed fields. Anything else replaces what was there."""
    if old.keys() - new.keys():
        raise FieldLost
    changed = {}
    for name, value in new.items():
        # As JSON, since Python holds 1 equal to true, and a scoresheet is already encoded.
        if name not in old or dumps(old[name]) != dumps(value):
            if not (isinstance(value, dict) and isinstance(old.get(name), dict)):
                changed[name] = value
            elif inner := changes(old[name], value):
                changed[name] = inner
    return changed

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
        was = old.get(name)
        # As JSON, since Python holds 1 equal to true, and a scoresheet is already encoded.
        if name in old and (was is value or dumps(was) == dumps(value)):
            continue
        if not (isinstance(value, dict) and isinstance(was, dict)):
            changed[name] = value
        elif inner := changes(was, value):
            changed[name] = inner
    return changed

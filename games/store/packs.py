"""The format of a pack: a log's events as lines of JSON, as a record has them, compressed by xz.

Hashes do not compress and can be worked out again, so only a few are kept to check the rest by.
"""

import lzma
from collections.abc import Iterator, Sequence
from hashlib import sha256

import orjson

from games.engine.events import Json
from games.models import Pack

FORMAT = 1
#: Part of the format. A reader starts and stops at a kept hash, so it hashes only its own part.
HASH_EVERY = 200


class DamagedPack(ValueError):
    """Its message quotes nothing of the log."""


def compress(events: Sequence[Json]) -> bytes:
    lines = []
    for event in events:
        keeps_hash = event["seq"] % HASH_EVERY == 0 or event is events[-1]
        lines.append(orjson.dumps({k: v for k, v in event.items() if k != "hash" or keeps_hash}))
    return lzma.compress(b"\n".join(lines))


def unpack(pack: Pack, *, after: int = 0, upto: int | None = None) -> Iterator[Json]:
    """The events with `after < seq <= upto`, each with a hash that has been checked."""
    if pack.format != FORMAT:
        raise DamagedPack(f"The game's pack has format {pack.format}, which is unknown.")
    try:
        lines = lzma.decompress(pack.data).split(b"\n")
        end = len(lines) if upto is None else min(upto, len(lines))
        for start in range(after - after % HASH_EVERY, end, HASH_EVERY):
            previous = orjson.loads(lines[start - 1])["hash"] if start else str(pack.game_id)
            part = _chained(previous, lines[start : start + HASH_EVERY])
            yield from part[max(after - start, 0) : end - start]
    except (lzma.LZMAError, ValueError, LookupError, TypeError, AttributeError):
        raise DamagedPack("The game's pack is damaged.") from None


def _chained(previous: str, lines: Sequence[bytes]) -> list[Json]:
    events = [orjson.loads(line) for line in lines]
    kept = events[-1].pop("hash")
    for event in events:
        # A quicker `chain_hash`. Packing proves that the two agree on this log.
        text = previous.encode() + orjson.dumps(event, option=orjson.OPT_SORT_KEYS)
        previous = event["hash"] = sha256(text).hexdigest()
    if previous != kept:
        raise DamagedPack
    return events

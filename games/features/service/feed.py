"""The feed: each ending has a numbered place, which it gets in the transaction that causes it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import accumulate, islice
from uuid import UUID

import orjson
from django.db.models import Exists, OuterRef

from common.db import write_transaction
from common.problems import Problem, invalid
from games.engine.events import Json
from games.features.service.models import FeedEntry
from games.models import Game
from games.play.access import unsealed
from games.play.endings import Ending, results_of
from games.store import log, results

#: The cursor of a reader who has had nothing yet.
START = "0"
#: A page ends with the game that takes it past this many, so that its size is bounded.
EVENTS_IN_A_PAGE = 20_000

_CURSOR = re.compile(r"([1-9][0-9]{0,17})-[0-9a-f]{16}")
_AT_ONCE = 500


def add(endings: Iterable[Ending]) -> None:
    """The caller holds the results' lock, so places are taken in the order of the commits."""
    last = FeedEntry.objects.order_by("-position").values_list("position", "mark").first()
    position, mark = last or (0, "")
    rest = iter(endings)
    while some := list(islice(rest, _AT_ONCE)):
        games = Game.objects.filter(pk__in=[each.game_id for each in some])
        hashes, entries = dict(games.values_list("pk", "log_hash")), []
        for game_id, void in some:
            position, mark = position + 1, _mark(mark, hashes[game_id], void)
            entries.append(FeedEntry(position=position, game_id=game_id, void=void, mark=mark))
        FeedEntry.objects.bulk_create(entries)


def _mark(previous: str, log_hash: str, void: bool) -> str:
    return sha256(f"{previous} {log_hash} {void}".encode()).hexdigest()[:16]


def read(*, after: str, limit: int, events: bool) -> tuple[list[Json], str, bool]:
    """The results after a cursor, the cursor of the last, and whether there are more."""
    position = _position(after)
    # One statement, so that the cursor's own entry vouches for those that follow it.
    rows = FeedEntry.objects.filter(position__gte=position).order_by("position")
    entries = list(rows[: limit + 1 + bool(position)])
    if position and (not entries or str(entries.pop(0)) != after):
        detail = "The database has gone back past this cursor. Read the feed from its start."
        raise Problem("cursor_lost", detail)
    page = _within_bounds(entries[:limit]) if events else entries[:limit]
    found = results_of([Ending(each.game_id, each.void) for each in page])
    if events:
        for result, entry in zip(found, page, strict=True):
            result["events"] = orjson.Fragment(log.encoded_events(entry.game_id))
    return found, str(page[-1]) if page else after, len(entries) > len(page)


def _position(cursor: str) -> int:
    if cursor == START:
        return 0
    if named := _CURSOR.fullmatch(cursor):
        return int(named[1])
    raise invalid("after", "This is not a cursor that the feed gave.", "bad_cursor")


def _within_bounds(entries: list[FeedEntry]) -> list[FeedEntry]:
    games = Game.objects.filter(pk__in=[each.game_id for each in entries])
    lengths = dict(games.values_list("pk", "version"))
    before = accumulate((lengths[each.game_id] for each in entries), initial=0)
    return [each for each, count in zip(entries, before, strict=False) if count < EVENTS_IN_A_PAGE]


def missing(game_ids: Sequence[UUID] = ()) -> Iterator[Ending]:
    """The endings of these games, or of all, that should be in the feed and are not."""
    games = Game.objects.filter(pk__in=game_ids) if game_ids else Game.objects.all()
    for void, order in ((False, "result__pk"), (True, "voiding__pk")):
        entered = Exists(FeedEntry.objects.filter(game=OuterRef("pk"), void=void))
        due = unsealed(games).filter(~entered, (f"{order}__isnull", False)).order_by(order)
        yield from (Ending(game_id, void) for game_id in due.values_list("pk", flat=True))


def add_missing(game_ids: Sequence[UUID] = ()) -> None:
    """At the end, where every reader will meet them."""
    if any(missing(game_ids)):
        with write_transaction():
            results.lock()
            add(list(missing(game_ids)))

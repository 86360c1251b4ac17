"""Requests that arrive together take turns on one thread, and share their statements.

Each is a greenlet that runs until it calls `shared`. Once all have, the work is done for them all,
and each goes on with its own result. Outside a batch the same code simply does its work alone.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from django.db import connection
from greenlet import getcurrent, greenlet

from common.db import outages

Item = TypeVar("Item")
Result = TypeVar("Result")
#: It gives a result for each item. If it raises, it is tried again on each item alone.
Work = Callable[[Sequence[Item]], Sequence[Result]]

_ALONE = object()


class _Member(greenlet):
    pass


def shared(work: Work[Item, Result], item: Item) -> Result:
    """`work([item])[0]`, done in one call with the items of the rest of the batch."""
    result: Result = _pause(work, item)
    return work([item])[0] if result is _ALONE else result


def go_last() -> None:
    """Call it before waiting for a lock, so that the rest of the batch is answered first."""
    _pause(None, None)


def run(jobs: Sequence[Callable[[], Result]]) -> Iterator[dict[int, Result]]:
    """The jobs' results by their places, as soon as each round has finished some."""
    members = [_Member(job) for job in jobs]
    turns: dict[int, Callable[[], Any]] = {nth: each.switch for nth, each in enumerate(members)}
    last: list[int] = []
    while turns:
        finished = {}
        waiting: dict[Any, dict[int, Any]] = defaultdict(dict)
        for nth, turn in turns.items():
            said = turn()
            if members[nth].dead:
                finished[nth] = said
            else:
                work, waiting[work][nth] = said
        if finished:
            yield finished
        last += waiting.pop(None, ())
        turns = {}
        for work, items in waiting.items():
            turns |= zip(items, _do(work, items, members), strict=True)
        if last and not turns:
            nth = last.pop(0)
            turns[nth] = partial(members[nth].switch, None)


def _pause(work: object, item: object) -> Any:
    member = getcurrent()
    # The members have one connection between them, so a transaction must run to its end.
    if not isinstance(member, _Member) or connection.in_atomic_block or member.parent is None:
        return _ALONE
    return member.parent.switch((work, item))


def _do(
    work: Work[Any, Any], items: dict[int, Any], members: Sequence[greenlet]
) -> list[Callable[[], Any]]:
    """Do the work, and give the next turn of each member that asked for it."""
    try:
        results = work(list(items.values()))
    except outages.AWAY as outage:
        return [partial(members[nth].throw, outage) for nth in items]
    except Exception:  # one item's fault must not fail the others
        results = [_ALONE] * len(items)
    return [partial(members[nth].switch, each) for nth, each in zip(items, results, strict=True)]

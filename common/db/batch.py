"""One request's part in a batch, which `spades_api.http.batching` runs.

Outside a batch `current` is None. No route or service looks at it.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass
class Part:
    #: Rows that were read for the request, by key.
    read: dict[Any, Any] = field(default_factory=dict)
    #: What it has appended, which the batch has yet to write.
    held: list[Any] = field(default_factory=list)
    #: What is to happen once that is committed.
    afterwards: list[Callable[[], object]] = field(default_factory=list)

    def run(self, work: Callable[[], Result]) -> Result:
        outside = current.set(self)
        try:
            return work()
        finally:
            current.reset(outside)


class MustRunAlone(BaseException):
    """The request needs a transaction, and has written nothing yet. No handler is to catch this."""


current: ContextVar[Part | None] = ContextVar("batch", default=None)


def read_ahead(key: object) -> Any:
    part = current.get()
    return part and part.read.get(key)


def once_committed(action: Callable[[], object]) -> None:
    """At once, or in a batch after its commit. It is dropped if the request has to run again."""
    if part := current.get():
        part.afterwards.append(action)
    else:
        action()

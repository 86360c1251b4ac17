"""Reading server-sent events."""

import json
from contextlib import contextmanager
from typing import NamedTuple

from tests.support.client import API


class Message(NamedTuple):
    name: str | None  # None for an event of the log
    id: int | None
    data: dict


def parse(lines):
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        elif fields:
            number = int(fields["id"]) if "id" in fields else None
            yield Message(fields.get("event"), number, json.loads(fields["data"]))
            fields = {}


@contextmanager
def stream(caller, path, headers=None, **params):
    """The messages of a stream, as they come. In process, a stream is its first batch alone."""
    headers = caller.headers | (headers or {})
    with caller.http.stream("GET", API + path, headers=headers, params=params) as answer:
        assert answer.status_code == 200, answer.read()
        yield parse(answer.iter_lines())


def until(messages, wanted, heartbeats=4):
    """The messages up to and including the first that is `wanted`."""
    seen = []
    for message in messages:
        seen.append(message)
        if wanted(message):
            return seen
        assert sum(each.name == "heartbeat" for each in seen) < heartbeats, f"Only {seen} came."
    raise AssertionError(f"The stream closed after {seen}.")

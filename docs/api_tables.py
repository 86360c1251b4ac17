"""The tables of api.md that come from the code. `make docs` rewrites them.

A table follows a `<!-- generated: NAME -->` line. The code decides which rows it has, and fills
every cell but the notes. A note is kept as the page has it; a new row's starts as the code's words.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from django.conf import settings

from clubs.accounts.accounts import STREAM_TICKET_LIFE
from clubs.accounts.routes.proof import PASSWORD_LENGTH
from clubs.models import KEY_LENGTH, NOTE_LENGTH
from common import limits
from common.api.base import MAX_PAGE_SIZE, PageQuery
from common.api.fields import NAME_LENGTH
from common.api.json import MAX_DEPTH
from common.problems import CODES
from common.reasons import REASONS
from common.refusals import REFUSALS
from games.api.inputs import MAX_EVENTS, EventsQuery
from spades_api.http.middleware import MAX_BODY_BYTES
from spades_api.http.server import MAX_HEADER_BYTES, MAX_HEADERS
from spades_api.openapi.schema import Generator

PAGE = Path(__file__).with_name("api.md")
_TABLE = re.compile(r"^(<!-- generated: (.+) -->\n\|.*\n\|-.*\n)((?:\|.*\n)*)", re.MULTILINE)

Row = list[str]


class Note(str):
    """A cell that people edit on the page."""


def write() -> None:
    PAGE.write_text(regenerated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def regenerated(page: str) -> str:
    names = [name.split() for _, name, _ in _TABLE.findall(page)]
    prefixes = [prefix for kind, *rest in names if kind == "routes" for prefix in rest]
    if missing := _SOURCES.keys() - {kind for kind, *_ in names}:
        raise ValueError(f"The page has no table of {', '.join(sorted(missing))}.")

    def rewrite(table: re.Match[str]) -> str:
        kind, *arguments = table[2].split()
        rows = _routes(arguments, prefixes) if kind == "routes" else _SOURCES[kind](*arguments)
        old = [_cells(line) for line in table[3].splitlines()]
        return table[1] + "".join(_line(row) for row in _merged(old, list(rows)))

    return _TABLE.sub(rewrite, page)


def _cells(line: str) -> Row:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]


def _line(row: Row) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in row) + "\n"


def _merged(old: list[Row], new: list[Row]) -> list[Row]:
    """`new` with the notes and the order of `old`. An added row follows the one before it."""
    on_page, wanted = {row[0]: row for row in old}, {row[0]: row for row in new}
    order = [key for key in on_page if key in wanted]
    for place, (key, *_) in enumerate(new):
        if key in on_page:
            cells = zip(wanted[key], on_page[key], strict=True)
            wanted[key] = [kept if isinstance(cell, Note) else cell for cell, kept in cells]
        else:
            order.insert(order.index(new[place - 1][0]) + 1 if place else 0, key)
    return [wanted[key] for key in order]


@cache
def _schema() -> Any:
    return Generator().get_schema(public=True)  # type: ignore[no-untyped-call]


def _shape(node: Any) -> Any:
    """The schema that `node` is, or refers to."""
    node = node.get("allOf", [node])[0]
    if "$ref" in node:
        return _schema()["components"]["schemas"][node["$ref"].rpartition("/")[2]]
    return node


def _described(node: Any) -> Note:
    return Note(" ".join(node.get("description", "").split()).replace("|", r"\|"))


def _errors() -> Iterator[Row]:
    for code, (status, title) in CODES.items():
        yield [f"`{code}`", str(status), Note(f"{title}.")]


def _reasons(reasons: dict[str, tuple[str, ...]]) -> Iterator[Row]:
    for code, (meaning, *params) in reasons.items():
        yield [f"`{code}`", ", ".join(f"`{name}`" for name in params), meaning]


def _routes(own: list[str], prefixes: list[str]) -> Iterator[Row]:
    """Each route belongs to the table that names the longest prefix of its path."""
    for template, operations in _schema()["paths"].items():
        path = re.sub(r"\{\w+_id\}", "{id}", template.removeprefix("/api/v1"), count=1)
        path = path.replace("_id}", "}")
        fitting = [prefix for prefix in prefixes if f"{path}/".startswith(f"{prefix}/")]
        if not fitting:
            raise ValueError(f"No table lists {path}: add it to a `generated: routes` line.")
        if max(fitting, key=len) in own:
            for method, operation in operations.items():
                yield [f"`{method.upper()} {path}`", _takes(operation), _described(operation)]


def _takes(operation: Any) -> Note:
    content = operation.get("requestBody", {}).get("content", {})
    body = _shape(content.get("application/json", {}).get("schema", {}))
    required = body.get("required", [])
    names = [name if name in required else f"{name}?" for name in body.get("properties", {})]
    return Note(", ".join(f"`{name}`" for name in names))


def _fields(shape: str) -> Iterator[Row]:
    for name, field in _schema()["components"]["schemas"][shape]["properties"].items():
        yield [f"`{name}`", _described(field)]


def _events() -> Iterator[Row]:
    members = _schema()["components"]["schemas"]["Event"]["discriminator"]["mapping"]
    for kind, reference in members.items():
        event = _shape({"$ref": reference})
        data = _shape(event["properties"]["data"])["properties"]
        yield [f"`{kind}`", ", ".join(f"`{name}`" for name in data), _described(event)]


def _rates() -> Iterator[Row]:
    for rate in limits.DECLARED.values():
        if isinstance(rate, limits.Rate):
            alone = f"; each process counts the first {rate.unshared:,} alone" * bool(rate.unshared)
            yield [rate.what, f"{rate.most:,}{alone}", f"{rate.seconds:,}", Note()]


def _caps() -> Iterator[Row]:
    for cap in limits.DECLARED.values():
        if isinstance(cap, limits.Cap):
            code = "rate_limited" if cap.retry_after else "limit_reached"
            yield [cap.what, f"{cap.most:,}", f"`{code}`", Note()]


def _sizes() -> Iterator[Row]:
    sizes = {
        "bytes in a request's line and headers": MAX_HEADER_BYTES,
        "headers in a request": MAX_HEADERS,
        "bytes in a body": MAX_BODY_BYTES,
        "levels of nesting in a body": MAX_DEPTH,
        "parameters in a query string": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
        "rows in a page": MAX_PAGE_SIZE,
        "rows in a page, without `limit`": PageQuery().fields["limit"].default,
        "events in a page": MAX_EVENTS,
        "events in a page, without `limit`": EventsQuery().fields["limit"].default,
        "characters in a name or username": NAME_LENGTH,
        "characters in a password": PASSWORD_LENGTH,
        "characters in an `Idempotency-Key`": KEY_LENGTH,
        "characters in a report's note": NOTE_LENGTH,
        "seconds that a stream ticket lasts": int(STREAM_TICKET_LIFE.total_seconds()),
    }
    for what, most in sizes.items():
        yield [what, f"{most:,}", Note()]


_SOURCES: dict[str, Any] = {
    "errors": _errors,
    "refusals": partial(_reasons, REFUSALS),
    "reasons": partial(_reasons, REASONS),
    "routes": _routes,
    "fields": _fields,
    "events": _events,
    "rates": _rates,
    "caps": _caps,
    "sizes": _sizes,
}

"""JSON in and out."""

import json
from datetime import UTC, datetime
from typing import IO, Any, NoReturn

import orjson
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from common.problems import Problem

MAX_DEPTH = 16


def show_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        too_deep = Problem("malformed", f"The body is nested more than {MAX_DEPTH} deep.")
        try:
            body = _decode(stream.read().decode("utf-8-sig").strip() or "{}")
        except RecursionError:
            raise too_deep from None
        except ValueError as error:
            raise Problem("malformed", f"The body is not valid JSON: {error}.") from None
        if _deeper_than(body, MAX_DEPTH):
            raise too_deep
        if not isinstance(body, dict):
            raise Problem("malformed", "The body must be a JSON object.")
        return body


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else orjson.dumps(data)


class AlwaysJson(BaseContentNegotiation):
    """There is one format, so `curl -d` needs no header and no `Accept` is refused."""

    def select_parser(self, request: Any, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"{name[:64]!a} is given twice")
        fields[name] = value
    return fields


def _constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _integer(digits: str) -> int:
    if len(digits) > 100:
        raise ValueError("a number is over 100 digits long")
    return int(digits)


def _deeper_than(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(item, depth - 1) for item in inner)


_decode = json.JSONDecoder(
    object_pairs_hook=_object, parse_constant=_constant, parse_int=_integer
).decode

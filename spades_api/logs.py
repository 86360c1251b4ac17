"""Log lines that cannot hold a secret, as JSON or as text.

An exception's message may quote anything: a failing row, a hand, a URL with its password. So no
line carries one. An error is logged as its type and its stack, and with the game's id that is
enough to replay it.
"""

import logging
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

#: The id of the request that this thread is serving, and the request.
serving: ContextVar[tuple[str, Any] | None] = ContextVar("serving", default=None)

#: What a logging call may add through `extra`. Anything else is left out.
FIELDS = ("game", "turn", "method", "route", "status", "ms")
WITHHELD = "[withheld]"
# Ours, and the part of Celery that sees only the broker, which holds only ids.
_TRUSTED = ("spades_api.", "games.", "clubs.", "common.", "celery.worker.consumer.")

logger = logging.getLogger(__name__)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return orjson.dumps(entry(record), default=_printable).decode()


class TextFormatter(logging.Formatter):
    """One line for a record. A stack follows it, indented."""

    def format(self, record: logging.LogRecord) -> str:
        fields = entry(record)
        stack = fields.pop("stack", [])
        start = [fields.pop(name) for name in ("time", "level", "logger", "message")]
        line = " ".join([*start, *(f"{name}={value}" for name, value in fields.items())])
        return "\n    ".join([line, *stack])


def entry(record: logging.LogRecord) -> dict[str, Any]:
    moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
    fields: dict[str, Any] = {
        "time": moment.replace("+00:00", "Z"),
        "level": record.levelname,
        "logger": record.name,
        "message": _printable(_message(record)),
    }
    if served := serving.get():
        fields["request"], request = served
        if request.resolver_match and "game_id" in request.resolver_match.kwargs:
            fields["game"] = _printable(request.resolver_match.kwargs["game_id"])
    for name in FIELDS:
        if (value := getattr(record, name, None)) is not None:
            fields[name] = value if isinstance(value, int | float) else _printable(value)
    if error := _error_of(record):
        fields["error"] = describe(error)
        fields["stack"] = [_printable(line) for line in _stack(error)]
    return fields


def describe(error: BaseException) -> str:
    """The error's type, with whichever of its codes cannot hold data."""
    codes = [getattr(error, name, None) for name in ("sqlstate", "sqlite_errorname", "errno")]
    codes.append(getattr(getattr(error, "diag", None), "constraint_name", None))
    known = " ".join(str(code) for code in codes if code)
    return _printable(f"{type(error).__name__} ({known})" if known else type(error).__name__)


def has_an_error(record: logging.LogRecord) -> bool:
    """Django logs each 5xx answer again, with no stack and outside its request."""
    return _error_of(record) is not None


def catch_everything() -> None:
    """Send here whatever Python would print by itself, messages and all."""

    def log(error: BaseException | None) -> None:
        logger.critical("An error was not handled", exc_info=error)

    sys.excepthook = lambda kind, error, trace: log(error)
    sys.unraisablehook = lambda failure: log(failure.exc_value)
    threading.excepthook = lambda failure: log(failure.exc_value)
    logging.captureWarnings(True)


def _message(record: logging.LogRecord) -> str:
    """Libraries pass paths, SQL and errors as arguments, so of theirs only numbers are shown."""
    trusted = record.name.startswith(_TRUSTED)

    def shown(value: object) -> object:
        if isinstance(value, BaseException):
            return describe(value)
        return value if trusted or isinstance(value, int | float) else WITHHELD

    if not isinstance(record.msg, str):
        return str(shown(record.msg))
    text = record.msg
    if not trusted:
        text = text.strip().partition("\n")[0]  # asyncio quotes the error on the next line
        if (error := _error_of(record)) and str(error):
            text = text.replace(str(error), WITHHELD)
    try:
        if isinstance(record.args, Mapping):
            return text % {name: shown(value) for name, value in record.args.items()}
        return text % tuple(map(shown, record.args)) if record.args else text
    except (TypeError, ValueError, KeyError):
        return text


def _error_of(record: logging.LogRecord) -> BaseException | None:
    return record.exc_info[1] if record.exc_info else None


def _stack(error: BaseException | None) -> Iterator[str]:
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        if seen:
            yield f"caused by {describe(error)}"
        seen.add(id(error))
        for frame, line in traceback.walk_tb(error.__traceback__):
            yield f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
        error = error.__cause__ or error.__context__


def _printable(value: object) -> str:
    """With line breaks and terminal codes escaped, so that no text can pass for another line."""
    text = str(value)
    return text if text.isprintable() else text.encode("unicode_escape").decode()

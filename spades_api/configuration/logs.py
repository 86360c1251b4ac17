"""Log lines, as JSON or as text, that name an error's cause and hold no secret.

Our own exceptions quote no secret. Python, libraries and PostgreSQL quote whatever they were
given, so anything in the shape of a card, a seed, a token, a URL's password, an email address
or a mail's code is masked.
"""

import logging
import re
import sys
import threading
import traceback
from collections.abc import Iterator

import orjson
from structlog.contextvars import merge_contextvars
from structlog.dev import ConsoleRenderer
from structlog.processors import JSONRenderer, TimeStamper
from structlog.stdlib import ExtraAdder, ProcessorFormatter
from structlog.typing import EventDict, Processor

#: What a logging call may add through `extra`. Anything else is left out.
FIELDS = ("game", "method", "route", "status", "ms")
MASK = "***"
LONGEST_MESSAGE = 2000

# What PostgreSQL adds to its message: the failing row, or the statement with its values.
_QUOTED_SQL = re.compile(r"\n(?:DETAIL|CONTEXT|QUERY|LINE \d+):.*", re.DOTALL)
_SECRET = re.compile(
    r"""\b(?:(?:[2-9TJQKA]|10)[CDHS]|[BL]J)\b  # a card
    | (?<![\w-])(?![a-z0-9]+(?:_[a-z0-9]+)+(?![\w-]))[\w-]{40,}  # a seed or token, not a long_name
    | \b[0-9a-f]{32}\b  # a deal's salt
    | whsec_[\w+/=]+  # a webhook's secret
    | (?<=://)[^/\s]+(?=@)  # the user and password in a URL
    | (?<![\w.'%+=-])[\w.'%+=-]+@[\w-]+(?:\.[\w-]+)+  # an email address
    | (?<=code=)\w+  # a mail's code
    """,
    re.VERBOSE,
)

logger = logging.getLogger(__name__)


def json_formatter() -> logging.Formatter:
    return _formatter(JSONRenderer(lambda fields, **_: orjson.dumps(fields).decode()))


def text_formatter() -> logging.Formatter:
    """One line for a record. A stack follows it, indented."""
    renderer = ConsoleRenderer(
        colors=False, sort_keys=False, pad_event_to=0, event_key="message", timestamp_key="time"
    )
    return _formatter(_indent_stack, renderer)


def has_an_error(record: logging.LogRecord) -> bool:
    """Django logs each 5xx answer again, with no stack and outside its request."""
    return bool(record.exc_info and record.exc_info[1])


def catch_everything() -> None:
    """Log whatever Python would print by itself."""

    def log(error: BaseException | None) -> None:
        logger.critical("An error was not handled", exc_info=error)

    sys.excepthook = lambda kind, error, trace: log(error)
    sys.unraisablehook = lambda failure: log(failure.exc_value)
    threading.excepthook = lambda failure: log(failure.exc_value)
    logging.captureWarnings(True)


def _formatter(*rendering: Processor) -> logging.Formatter:
    return ProcessorFormatter(
        foreign_pre_chain=[
            TimeStamper("iso", key="time"),
            merge_contextvars,
            ExtraAdder(FIELDS),
        ],
        processors=[_safe_fields, *rendering],
    )


def _safe_fields(logger: object, method: str, found: EventDict) -> EventDict:
    record = found["_record"]
    fields = {
        "time": found["time"],
        "level": record.levelname,
        "logger": record.name,
        "message": masked(found["event"]),
    }
    for name in ("request", *FIELDS):
        if (value := found.get(name)) is not None:
            fields[name] = value if isinstance(value, int | float) else _printable(value)
    if error := found.get("exc_info", (None, None))[1]:
        fields["error"] = kind_of(error)
        fields["detail"] = masked(error)
        fields["stack"] = list(_stack(error))
    return fields


def _indent_stack(logger: object, method: str, fields: EventDict) -> EventDict:
    if "stack" in fields:
        fields["stack"] = "\n".join(f"    {line}" for line in fields["stack"])
    return fields


def kind_of(error: BaseException) -> str:
    codes = [getattr(error, name, None) for name in ("sqlstate", "sqlite_errorname", "errno")]
    codes.append(getattr(getattr(error, "diag", None), "constraint_name", None))
    known = " ".join(str(code) for code in codes if code)
    return _printable(f"{type(error).__name__} ({known})" if known else type(error).__name__)


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and then whatever led to it."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _stack(error: BaseException) -> Iterator[str]:
    for cause in causes(error):
        if cause is not error:
            yield f"caused by {kind_of(cause)}: {masked(cause)}"
        for frame, line in traceback.walk_tb(cause.__traceback__):
            yield _printable(f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}")


def masked(message: object) -> str:
    text = _SECRET.sub(MASK, _QUOTED_SQL.sub("", str(message)))
    return _printable(" ".join(text.split())[:LONGEST_MESSAGE])


def _printable(value: object) -> str:
    """With line breaks and terminal codes escaped, so that no text can pass for another line."""
    text = str(value)
    return text if text.isprintable() else text.encode("unicode_escape").decode()

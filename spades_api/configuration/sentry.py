"""Errors for Sentry, built from no more than a log line may hold.

The SDK's integrations stay off, since they would add variables, headers, bodies and statements.
"""

import logging
import re
from importlib import metadata
from importlib.util import find_spec
from traceback import walk_tb
from typing import TYPE_CHECKING, Any

from structlog.contextvars import get_contextvars

from common.environment import bad, is_production, text
from spades_api.configuration import logs

if TYPE_CHECKING:
    from sentry_sdk.client import BaseClient

#: How long a process that is about to end waits for Sentry.
FLUSH_SECONDS = 2

_IP_ADDRESS = re.compile(
    r"""(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}\b
    | (?<![\w:])(?=[\da-f:]*::|(?:[\da-f]{1,4}:){7})[\da-f:]{3,39}(?:\.\d{1,3}){0,3}(?!\w)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def log_handlers() -> dict[str, dict[str, Any]]:
    """For `LOGGING`. There is none without `SENTRY_DSN`."""
    if not (dsn := text("SENTRY_DSN")):
        return {}
    if not find_spec("sentry_sdk"):
        raise bad("SENTRY_DSN", "needs the `sentry` extra: in a clone, pip install '.[sentry]'.")
    from sentry_sdk import Client

    usual = "production" if is_production() else "development"
    try:
        client = Client(
            dsn,
            release=f"spades-api@{metadata.version('spades-api')}",
            environment=text("SENTRY_ENVIRONMENT") or usual,
            default_integrations=False,
            auto_enabling_integrations=False,
        )
    except ValueError:
        raise bad("SENTRY_DSN", "must look like https://KEY@HOST/PROJECT.") from None
    return {"sentry": {"()": SentryHandler, "client": client}}


class SentryHandler(logging.Handler):
    """The SDK sends on a thread of its own, so no request waits for Sentry."""

    def __init__(self, client: "BaseClient") -> None:
        super().__init__(logging.ERROR)
        self._client = client

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._client.capture_event(_event(record))
        except Exception:
            self.handleError(record)
        if record.levelno >= logging.CRITICAL:  # the process may end at once
            self.flush()

    def flush(self) -> None:
        self._client.flush(FLUSH_SECONDS)


def _event(record: logging.LogRecord) -> Any:
    # Not the record's `request`: that is Django's object, which shows its query string.
    known = {"game": getattr(record, "game", None)} | get_contextvars()
    errors = list(logs.causes(record.exc_info[1] if record.exc_info else None))
    return {
        "level": "fatal" if record.levelno >= logging.CRITICAL else "error",
        "logger": record.name,
        "message": _masked(record.getMessage()),
        "tags": {name: str(known[name]) for name in ("request", "game") if known.get(name)},
        "exception": {"values": [_exception(error) for error in reversed(errors)]},
    }


def _exception(error: BaseException) -> dict[str, Any]:
    frames = [
        {"filename": frame.f_code.co_filename, "lineno": line, "function": frame.f_code.co_name}
        for frame, line in walk_tb(error.__traceback__)
    ]
    return {"type": logs.kind_of(error), "value": _masked(error), "stacktrace": {"frames": frames}}


def _masked(message: object) -> str:
    return _IP_ADDRESS.sub(logs.MASK, logs.masked(message))

"""While a synchronous standby is lost, every commit holds a backend until it returns.

Ending that wait would leave the commit on the primary alone, so no more are begun instead.
"""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from django.db import OperationalError, connection

from common import db
from common.db import sql

PATIENCE_SECONDS = 2

#: True on the thread that finds out whether commits go through again.
may_try = ContextVar("may_try", default=False)

_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE|WITH)\b")
_WAITING = f"""SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'
    AND query_start < now() - interval '{PATIENCE_SECONDS} seconds' LIMIT 1"""


def keeps_commits_waiting() -> bool:
    return connection.vendor == "postgresql" and bool(sql.read(_WAITING, []))


def refuse_writes(
    execute: Callable[..., Any], statement: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """One of Django's `execute_wrappers`."""
    refusing = db.commits_hang.is_set() and not may_try.get()
    if refusing and (context["connection"].in_atomic_block or _WRITE.match(statement)):
        raise OperationalError("PostgreSQL's commits wait for a synchronous standby")
    return execute(statement, params, many, context)

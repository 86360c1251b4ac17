"""Have PostgreSQL itself end a statement that nobody waits for, and a transaction left idle.

Cancelling from this side would not do: a commit that is cancelled while it waits for a synchronous
standby stays committed, on the primary alone. `statement_timeout` does not apply to a commit.
"""

from collections.abc import Callable
from typing import Any

from psycopg.pq import TransactionStatus

from common import db

#: Of the time for which the service waits, so that the server gives up first.
STATEMENT_SHARE = 0.9
#: A transaction may stand idle for this many times as long.
IDLE_WAITS = 6
#: A one-off command may think for longer between two statements.
COMMAND_IDLE_SECONDS = 300

_IDLE = "idle_in_transaction_session_timeout"


def statement(connection: Any, *, local: bool) -> str:
    """What sets the timeouts. An operator's own limit on idle transactions stays."""
    serving, wait = db.waits_are_limited.is_set(), connection.wait_seconds
    idle = wait * IDLE_WAITS if serving else COMMAND_IDLE_SECONDS
    text = f"""SELECT CASE current_setting('{_IDLE}')
        WHEN '0' THEN set_config('{_IDLE}', '{idle}s', {local}) END"""
    if serving:
        millis = int(wait * STATEMENT_SHARE * 1000)
        text += f", set_config('statement_timeout', '{millis}', {local})"
    return text


def behind_a_pooler(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """One of Django's `execute_wrappers`, which sets the timeouts for each transaction.

    A pooler refuses start-up options, and would pass a session's settings on to other clients.
    """
    wrapper = context["connection"]
    connection = wrapper.connection
    is_first = connection and connection.pgconn.transaction_status == TransactionStatus.IDLE
    if not (is_first and connection.pooled):
        return execute(sql, params, many, context)
    setting = statement(connection, local=True)
    with wrapper.wrap_database_errors:
        if sql.startswith("BEGIN"):
            result = execute(sql, params, many, context)
            connection.execute(setting)
            return result
        if not connection.autocommit:
            connection.execute(setting)
        elif db.waits_are_limited.is_set():
            # A pipeline makes one transaction of the two, in one round trip.
            with connection.pipeline():
                connection.execute(setting)
                return execute(sql, params, many, context)
    return execute(sql, params, many, context)

"""Django's PostgreSQL backend, for which a frozen or read-only server is an outage like any other.

Both raise OperationalError and close the connection, so the next one may find a new primary.
"""

import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper

from common import db
from common.db.postgresql import binding, standby, timeouts

#: After an attempt to connect times out, others fail at once for this long.
REST_SECONDS = 1.0

_resting_until = 0.0


class Connection(psycopg.Connection[Any]):
    wait_seconds: int
    #: Whether it goes through a pooler, where each transaction may get another session.
    pooled = False
    _unconfirmed = False

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        # A frozen server's kernel still answers, so neither keepalives nor statement_timeout help.
        limit, began = timeout is None and db.waits_are_limited.is_set(), time.monotonic()
        try:
            result = super().wait(gen, interval, self.wait_seconds if limit else timeout)
        except psycopg.errors.ReadOnlySqlTransaction as error:
            raise self._give_up(f"PostgreSQL is read-only: {error}") from error
        except psycopg.errors.IdleInTransactionSessionTimeout as error:
            raise self._give_up("PostgreSQL ended a transaction that stood idle") from error
        except psycopg.OperationalError as error:
            if error.sqlstate or not limit or time.monotonic() - began < self.wait_seconds * 0.99:
                raise
            why = f"PostgreSQL gave no answer in {self.wait_seconds} seconds"
            raise self._give_up(why) from None
        if self._unconfirmed:
            raise self._give_up("PostgreSQL's synchronous standby did not confirm a commit")
        return result

    def hear(self, notice: psycopg.errors.Diagnostic) -> None:
        """A commit whose wait for the standby is cancelled succeeds, with only a warning."""
        if notice.source_function == "SyncRepWaitForLSN":
            self._unconfirmed = True
            if db.waits_are_limited.is_set():
                db.commits_hang.set()

    def _give_up(self, why: str) -> psycopg.OperationalError:
        self.pgconn.finish()
        return psycopg.OperationalError(why)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = binding.Operations

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers += [standby.refuse_writes, timeouts.behind_a_pooler]

    def get_connection_params(self) -> dict[str, Any]:
        return super().get_connection_params() | {"cursor_factory": binding.Cursor}

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Requests that queue behind a frozen server must not each wait for it in turn."""
        global _resting_until
        if time.monotonic() < _resting_until:
            raise psycopg.errors.ConnectionTimeout("connection timeout expired a moment ago")
        timed_out = False
        if _resting_until:
            _resting_until = float("inf")  # this thread tries, and the rest fail meanwhile
        try:
            connection = Connection.connect(**conn_params)
        except psycopg.errors.ConnectionTimeout:
            timed_out = True
            raise
        finally:
            _resting_until = time.monotonic() + REST_SECONDS if timed_out else 0.0
        connection.wait_seconds = self.settings_dict["WAIT_SECONDS"]
        connection.add_notice_handler(connection.hear)
        return connection

    def init_connection_state(self) -> None:
        connection = self.connection
        # A pooler makes up the process id that it greets a client with.
        (pid,) = connection.execute("SELECT pg_backend_pid()").fetchone()
        connection.pooled = pid != connection.info.backend_pid
        if not connection.pooled:
            connection.execute(timeouts.statement(connection, local=False))
        elif not self.settings_dict["POOLER_PREPARES"]:
            connection.prepare_threshold = None
        super().init_connection_state()

    def preparing_cursor(self) -> CursorWrapper:
        """The ORM's cursor prepares nothing, so PostgreSQL plans each statement afresh."""
        if self.connection is None:
            self.ensure_connection()
        with self.wrap_database_errors:
            return CursorWrapper(psycopg.Cursor(self.connection), self)

"""Django's PostgreSQL backend, for which a frozen or read-only server is an outage like any other.

Both raise OperationalError and close the connection, so the next one may find a new primary.
"""

import time
from types import SimpleNamespace
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper

from common import db
from common.postgresql import binding

#: After an attempt to connect times out, others fail at once for this long.
REST_SECONDS = 1.0

_resting_until = 0.0


class Connection(psycopg.Connection[Any]):
    wait_seconds: float

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        # A frozen server's kernel still answers, so neither keepalives nor statement_timeout help.
        limit = timeout is None and db.waits_are_limited.is_set()
        try:
            return super().wait(gen, interval, self.wait_seconds if limit else timeout)
        except psycopg.errors.ReadOnlySqlTransaction as error:
            self.pgconn.finish()
            raise psycopg.OperationalError(f"PostgreSQL is read-only: {error}") from error
        except psycopg.errors._WaitTimeout:
            if not limit:
                raise
            self.pgconn.finish()
            why = f"PostgreSQL gave no answer in {self.wait_seconds} seconds"
            raise psycopg.OperationalError(why) from None


class DatabaseWrapper(base.DatabaseWrapper):
    Database: Any = SimpleNamespace(**vars(psycopg) | {"connect": Connection.connect})
    ops_class = binding.Operations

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
            connection = super().get_new_connection(conn_params)
        except psycopg.errors.ConnectionTimeout:
            timed_out = True
            raise
        finally:
            _resting_until = time.monotonic() + REST_SECONDS if timed_out else 0.0
        connection.wait_seconds = self.settings_dict["WAIT_SECONDS"]
        return connection

    def preparing_cursor(self) -> CursorWrapper:
        """The ORM's cursor prepares nothing, so PostgreSQL plans each statement afresh."""
        if self.connection is None:
            self.ensure_connection()
        with self.wrap_database_errors:
            return CursorWrapper(psycopg.Cursor(self.connection), self)

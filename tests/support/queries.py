"""The SQL that a block of code runs, seen without turning on Django's debug cursor."""

from contextlib import contextmanager

from django.db import connection


@contextmanager
def recorded_queries():
    """A list that fills with this thread's statements, their values left as placeholders.

    BEGIN and COMMIT are left out, so that both databases give the same count.
    """
    statements = []

    def record(execute, sql, params, many, context):
        if not sql.startswith("BEGIN"):
            statements.append(sql.strip())
        return execute(sql, params, many, context)

    with connection.execute_wrapper(record):
        yield statements

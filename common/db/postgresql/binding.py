"""Values travel apart from their statement, since PostgreSQL logs every statement that fails."""

from collections.abc import Sequence
from typing import Any, Self

import psycopg
from django.db.backends.postgresql import operations

#: The protocol counts a statement's values in 16 bits.
MOST_VALUES = 65_535


class Cursor(psycopg.Cursor[Any]):
    """The ORM's. It prepares nothing, as the best plan for a query may depend on its values."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and len(params) > MOST_VALUES:
            # Inserts come in batches, so this is a long list of ids to look for.
            query, params = psycopg.ClientCursor(self.connection).mogrify(query, params), None
        return super().execute(query, params, prepare=False)


class Operations(operations.DatabaseOperations):
    def bulk_batch_size(self, fields: Sequence[Any], objs: Sequence[Any]) -> int:
        # `bulk_update` sends an id beside each value.
        return MOST_VALUES // (2 * len(fields) + 1)

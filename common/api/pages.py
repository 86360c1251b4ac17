"""Cursor pages. A cursor is the sort key of the last row sent, so no row repeats or is skipped.

DRF's own cursor knows only the first column of an order. It counts its way through ties, which
goes wrong when rows change between pages, and never gets past 1,000 of them.
"""

from collections.abc import Sequence
from typing import TypeVar

from django.core import signing
from django.db.models import Model, Q, QuerySet

from common.problems import invalid

Row = TypeVar("Row", bound=Model)


def page_after(
    rows: QuerySet[Row], order: Sequence[str], cursor: str | None, size: int, name: str
) -> tuple[list[Row], str | None]:
    """Up to `size` rows, and the cursor of the rest. The last column of `order` is unique."""
    # Signed, so what reaches the database is always a key that it gave for this kind of list.
    signer = signing.Signer(salt=f"cursor {name}")
    if cursor:
        try:
            rows = rows.filter(_beyond(order, signer.unsign_object(cursor)))
        except signing.BadSignature:
            raise bad_cursor() from None
    found = list(rows.order_by(*order)[: size + 1])
    if len(found) <= size:
        return found, None
    key = [str(getattr(found[size - 1], column.lstrip("-"))) for column in order]
    return found[:size], signer.sign_object(key)


def bad_cursor() -> Exception:
    return invalid("cursor", "This is not a cursor that this list's `next` gave.", "bad_cursor")


def _beyond(order: Sequence[str], key: Sequence[str]) -> Q:
    name, past = order[0].lstrip("-"), "lt" if order[0].startswith("-") else "gt"
    further = Q(**{f"{name}__{past}": key[0]})
    if len(order) == 1:
        return further
    # The bound stands outside the OR, where an index can use it.
    return Q(**{f"{name}__{past}e": key[0]}) & (further | _beyond(order[1:], key[1:]))

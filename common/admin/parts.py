"""What one kind of thing adds to other pages: see `GuardedAdmin.figures` and `.panels`."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.timesince import timesince

from common.admin.charts import Chart

#: A count stops here, so that the first page costs the same however much there is.
MOST_COUNTED = 1000
#: The rows in a panel. Its link leads to the rest.
ROWS = 10

#: `waiting` is work for staff, and `trouble` is a fault of the service.
Level = Literal["trouble", "waiting", "fine"]


class Figure(NamedTuple):
    """A tile on the first page."""

    label: str
    value: str
    address: str
    detail: str = ""
    level: Level = "fine"


class Panel(NamedTuple):
    """A box on the page of a player, a club or a game. Panels go in the order of their `place`."""

    place: int
    title: str
    rows: Sequence[Sequence[Any]] = ()
    headings: Sequence[str] = ()
    #: A line above the rows, such as a link to them all.
    lead: str = ""
    chart: Chart | None = None


def counted(
    label: str, rows: QuerySet[Any], address: str, if_any: Level = "fine", detail: str = ""
) -> Figure:
    """`if_any` and `detail` are for when there are some."""
    count = rows.order_by().values("pk")[: MOST_COUNTED + 1].count()
    value = f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"
    return Figure(label, value, address, detail, if_any) if count else Figure(label, value, address)


def age(since: datetime) -> str:
    """Such as "40 seconds" or "3 days"."""
    seconds = max(0, int((timezone.now() - since).total_seconds()))
    if seconds < 120:
        return f"{seconds} second{'s' * (seconds != 1)}"
    return timesince(since, timezone.now(), depth=1)


def day(moment: date) -> str:
    return f"{moment.day} {moment:%b %Y}".replace(" ", "\N{NO-BREAK SPACE}")

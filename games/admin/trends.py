"""The first page's charts."""

from collections.abc import Callable
from datetime import date

from common.admin.charts import Chart, Point
from common.admin.parts import day
from games.people import days


def by_day(title: str, column: str, list_of: Callable[[date], str]) -> Chart:
    """`column` is one of `Day`'s. Each bar, and the title for today's, links to its list."""
    points = [
        Point(day(row.day), [getattr(row, column)], list_of(row.day)) for row in days.recent()
    ]
    [yesterday], [today] = (each.values for each in points[-2:])
    summary = f"{today:,} today, {yesterday:,} yesterday"
    return Chart(title, points, summary=summary, address=points[-1].address)

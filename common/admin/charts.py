"""Small charts, as geometry for `admin/chart.html`, which draws them in a box of 100 by 100."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple


class Point(NamedTuple):
    label: str
    #: One for each series.
    values: Sequence[int]
    address: str = ""


@dataclass(frozen=True)
class Chart:
    """Bars for one series of counts, or with `lines`, a line for each series."""

    title: str
    points: Sequence[Point]
    series: Sequence[str] = ("",)
    lines: bool = False
    summary: str = ""
    address: str = ""

    @cached_property
    def span(self) -> tuple[int, int]:
        values = [value for point in self.points for value in point.values]
        low = min(values) if self.lines else 0
        return low, max(*values, low + 1)

    @property
    def zero(self) -> str:
        """The height of a line at 0, if the scale crosses it."""
        return self._height(0) if self.span[0] < 0 < self.span[1] else ""

    @property
    def columns(self) -> list[Mapping[str, Any]]:
        width = 100 / len(self.points)
        return [
            {
                "x": f"{place * width:.2f}",
                "width": f"{width:.2f}",
                "top": self._height(point.values[0]),
                "words": self._words(point),
                "address": point.address,
            }
            for place, point in enumerate(self.points)
        ]

    @property
    def paths(self) -> list[str]:
        width = 100 / len(self.points)
        return [
            " ".join(
                f"{(place + 0.5) * width:.2f},{self._height(point.values[number])}"
                for place, point in enumerate(self.points)
            )
            for number in range(len(self.series) * self.lines)
        ]

    def _height(self, value: int) -> str:
        low, high = self.span
        return f"{100 - 100 * (value - low) / (high - low):.2f}"

    def _words(self, point: Point) -> str:
        named = zip(self.series, point.values, strict=True)
        return f"{point.label}: " + ", ".join(f"{name} {n:,}".strip() for name, n in named)

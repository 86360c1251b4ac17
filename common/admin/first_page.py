"""The first page: whether all is well, and what waits."""

from typing import Any, get_args

from django.http import HttpRequest

from common.admin.links import pages_for
from common.admin.parts import Level


def first_page(request: HttpRequest) -> dict[str, Any]:
    readable = sorted(pages_for(request), key=menu_place)
    figures = [figure for pages in readable for figure in pages.figures(request)]
    by_level = {
        level: [each for each in figures if each.level == level] for level in get_args(Level)
    }
    charts = [chart for pages in readable for chart in pages.trends(request)]
    return by_level | {"charts": charts, "readable": bool(readable)}


def menu_place(pages: Any) -> tuple[bool, int, str]:
    return not pages.in_menu, pages.in_menu, str(pages.opts.verbose_name_plural).lower()

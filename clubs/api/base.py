"""What every route shares: the caller, checked input, and cursor pages."""

from collections.abc import Callable
from ipaddress import ip_address, ip_network
from typing import Any, TypeVar, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs import limits
from clubs.api.fields import Body, Shape
from clubs.models import Player, Token
from clubs.problems import invalid

Row = TypeVar("Row", bound=Model)

MAX_PAGE_SIZE = 200


class PageQuery(Shape):
    limit = serializers.IntegerField(
        min_value=1, default=50, help_text=f"Rows in a page; over {MAX_PAGE_SIZE} gives that many."
    )
    cursor = serializers.CharField(required=False, help_text="As given in `next`.")


class Route(APIView):
    @property
    def player(self) -> Player:
        return cast(Player, self.request.user)

    @property
    def token(self) -> Token:
        return cast(Token, self.request.auth)

    def check_throttles(self, request: Request) -> None:
        if request.auth:
            limits.REQUESTS.spend(self.player.pk)

    def body(self, shape: type[Body] = Body) -> dict[str, Any]:
        return _checked(shape(data=dict(self.request.data)))

    def query(self, shape: type[Shape]) -> dict[str, Any]:
        return _checked(shape(data=self.request.query_params))

    def page(
        self, rows: QuerySet[Row], show: Callable[[Row], Any], *, order: tuple[str, ...]
    ) -> Response:
        pages = CursorPagination()
        pages.ordering = order
        pages.page_size = min(self.query(PageQuery)["limit"], MAX_PAGE_SIZE)
        try:
            found = pages.paginate_queryset(rows, self.request) or []
        except (NotFound, ValidationError, ValueError, OverflowError):
            raise invalid("cursor", "This is not a cursor that `next` gave.") from None
        return Response({"results": [show(row) for row in found], "next": pages.get_next_link()})


def client_address(request: HttpRequest) -> str:
    """Who to count a request against. X-Forwarded-For is believed only as far as our proxies go."""
    address: str = request.META.get("REMOTE_ADDR", "")
    if settings.PROXY_COUNT:
        hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if len(hops) >= settings.PROXY_COUNT:
            address = hops[-settings.PROXY_COUNT].strip() or address
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if parsed.version == 4:
        return address
    # One household has a whole IPv6 /64 to pick from.
    return str(getattr(parsed, "ipv4_mapped", None) or ip_network((parsed, 64), strict=False))


def _checked(serializer: Shape) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return cast(dict[str, Any], serializer.validated_data)

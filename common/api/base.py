"""What every route shares: checked input and cursor pages."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from ipaddress import IPv6Network, ip_address
from typing import Any, cast

from django.conf import settings
from django.core import signing
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.exceptions import MethodNotAllowed, ValidationError
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from common.api.fields import Body, Shape
from common.api.pages import Row, bad_cursor, page_after
from common.api.reasons import with_reasons
from common.pools import Pool

MAX_PAGE_SIZE = 200


class PageQuery(Shape):
    limit = serializers.IntegerField(
        min_value=1, default=50, help_text=f"Rows in a page; over {MAX_PAGE_SIZE} gives that many."
    )
    cursor = serializers.CharField(required=False, help_text="As given in `next`.")


class BaseRoute(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    #: The threads that it runs on, unless it is a light request.
    pool: Pool | None = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        del self.response  # the view is part of a cycle, and would keep a large answer alive
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Before the token is checked, so a wrong method is named as such to anyone.
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(request.method or "")
        super().initial(request, *args, **kwargs)

    @property
    def address(self) -> str:
        return client_address(self.request)

    def body(self, shape: type[Body] = Body) -> dict[str, Any]:
        return _checked(shape, dict(self.request.data))

    def query(self, shape: type[Shape]) -> dict[str, Any]:
        return _checked(shape, self.request.query_params)

    def page(
        self,
        rows: QuerySet[Row],
        show: Callable[[Row], Any],
        *,
        order: tuple[str, ...],
        name: str = "",
    ) -> dict[str, Any]:
        """`name` ties a cursor to its kind of list. By default it is the model and the order."""
        name = name or f"{rows.model._meta.label} {' '.join(order)}"
        query = self.query(PageQuery)
        size = min(query["limit"], MAX_PAGE_SIZE)
        found, cursor = page_after(rows, order, query.get("cursor"), size, name)
        more = self.link("cursor", cursor) if cursor else None
        return {"results": [show(row) for row in found], "next": more}

    def page_by_place(
        self, rows_from: Callable[[int, int], Sequence[Any]], show: Callable[[Any], Any]
    ) -> dict[str, Any]:
        """A page of standings. `rows_from(start, count)` gives up to `count` rows."""
        query, signer = self.query(PageQuery), signing.Signer(salt="cursor standings")
        try:
            start = int(signer.unsign(query["cursor"])) if query.get("cursor") else 0
        except signing.BadSignature:
            raise bad_cursor() from None
        size = min(query["limit"], MAX_PAGE_SIZE)
        found = rows_from(start, size + 1)
        more = self.link("cursor", signer.sign(str(start + size))) if found[size:] else None
        return {"results": [show(row) for row in found[:size]], "next": more}

    def link(self, name: str, value: str | int) -> str:
        """This request's URL, with another value for one parameter."""
        return replace_query_param(self.request.build_absolute_uri(), name, value)


def client_address(request: HttpRequest) -> str:
    meta = request.META
    return address_of(meta.get("REMOTE_ADDR", ""), meta.get("HTTP_X_FORWARDED_FOR", ""))


def address_of(peer: str, forwarded_for: str) -> str:
    """Who to count a request against. X-Forwarded-For is believed only as far as our proxies go."""
    hops = forwarded_for.split(",")
    forwarded = hops[-settings.PROXY_COUNT] if 0 < settings.PROXY_COUNT <= len(hops) else ""
    return _household(forwarded.strip()) or _household(peer) or peer


def _household(address: str) -> str | None:
    """An IPv4 address, or an IPv6 /64: one household has that many to pick from."""
    # Some proxies add the client's port, which is new with each connection.
    if with_port := re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", address):
        address = with_port[1] or with_port[2]
    try:
        parsed = ip_address(address)
    except ValueError:
        return None
    if parsed.version == 4:
        return address
    return str(getattr(parsed, "ipv4_mapped", None) or IPv6Network((int(parsed), 64), strict=False))


def _checked(shape: type[Shape], data: Any) -> dict[str, Any]:
    try:
        return cast(dict[str, Any], _checker(shape).run_validation(data))
    except ValidationError as error:
        raise ValidationError(with_reasons(error.detail, _checker(shape))) from None


@cache
def _checker(shape: type[Shape]) -> Shape:
    """Made once: building a serializer costs far more than using it, and it keeps no input."""
    return shape()

"""Every route as its owner, a club-mate, an outsider and nobody."""

import re
from uuid import uuid4

import pytest
from django.urls import get_resolver

from tests.api.contract import operations
from tests.api.routes import ROUTES, route_key
from tests.api.world import everything_stored
from tests.features.service.routes import SERVICE_ROUTES

AN_ID = re.compile(r"[0-9a-f-]{36}")


def _served(patterns, prefix=""):
    for each in patterns:
        path = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from _served(each.url_patterns, path)
        elif path.startswith("api/v1"):
            for method in set(each.callback.view_class().allowed_methods) - {"HEAD"}:
                yield route_key(method, path)


def test_every_route_has_one_row_and_one_operation():
    served = sorted(_served(get_resolver().url_patterns))

    assert sorted(row.key for row in [*ROUTES, *SERVICE_ROUTES]) == served
    assert sorted(operations()) == served


@pytest.mark.parametrize("row", ROUTES, ids=str)
def test_who_may_call(world, row):
    method, path, body = row.request(world)

    for who in ("nobody", "outsider", "mate", "owner"):
        caller, before = getattr(world, who), everything_stored()
        answer = caller.send(method, path, body)

        assert answer.status_code == getattr(row, who), (who, answer.text)
        if answer.is_error or method == "GET":
            assert everything_stored() == before, who
        if answer.status_code == 404:
            missing = caller.send(method, AN_ID.sub(str(uuid4()), path), body)
            assert (answer.content, answer.headers.keys()) == (
                missing.content,
                missing.headers.keys(),
            )


def test_a_ticket_opens_streams_and_nothing_else(world):
    ticket = world.owner.post("/auth/stream-ticket")["ticket"]

    for row in (row for row in ROUTES if row.nobody == 401):
        method, path, body = row.request(world)
        in_query = world.nobody.send(method, path, body, params={"ticket": ticket})
        as_token = world.nobody.send(method, path, headers={"Authorization": f"Bearer {ticket}"})

        assert in_query.status_code == (200 if path.endswith("/stream") else 401), row
        assert as_token.status_code == 401, row

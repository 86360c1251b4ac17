"""The page as it is served, with no browser."""

import re

import pytest

# Every request checks on its thread's connection, if an earlier test left one open.
pytestmark = pytest.mark.django_db


def test_the_policy_allows_nothing_inline_or_from_outside(client):
    answer = client.get("/")
    policy = dict(rule.split(" ", 1) for rule in answer["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_everything_that_the_page_names_is_served(client):
    files = re.findall(r'(?:src|href)="(/[^"]+)"', client.get("/").text)
    assert "/static/table/app.js" in files
    for path in files:
        answer = client.get(path)
        assert answer.status_code == 200, path
        assert answer.getvalue()

"""What can be checked of `make cluster` without root."""

import os
import sys

import pytest

from benchmarks.cluster import __main__ as command
from benchmarks.cluster.results import each_ending_came_once

pytestmark = pytest.mark.once


def test_it_says_that_it_needs_root(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(sys, "argv", ["cluster"])

    with pytest.raises(SystemExit, match="needs root"):
        command.main()


@pytest.mark.parametrize(
    ("read", "right"),
    [
        ([("a", "hash")], True),
        ([], False),
        ([("a", "hash")] * 2, False),
        ([("a", "another")], False),
        ([("a", "hash"), ("in play", "hash")], False),
    ],
)
def test_an_ending_that_is_missed_repeated_or_untrue_is_noticed(read, right):
    assert (not list(each_ending_came_once(read, {"a": "hash"}))) == right

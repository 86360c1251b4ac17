"""The benchmarks are run by hand, so a moved name would otherwise break one unseen."""

from importlib import import_module

import pytest

from benchmarks.speed.__main__ import MEASURES


@pytest.mark.once
def test_every_measure_can_be_loaded():
    for path in MEASURES.values():
        module, function = path.split(".")
        assert callable(getattr(import_module(f"benchmarks.speed.{module}"), function))

import pytest

from tests.api.conftest import nobody
from tests.support.queueing import registered

__all__ = ["nobody"]  # which holds every answer to the schema


@pytest.fixture
def four(nobody, clock, casual_queue):
    return registered(nobody, 4)

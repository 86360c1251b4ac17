import pytest

from tests.api.conftest import nobody
from tests.support.operator import user, with_key

__all__ = ["nobody"]  # which holds every answer to the schema


@pytest.fixture
def operator(nobody):
    return with_key(nobody, name="backend")


@pytest.fixture
def users(operator):
    return [user(operator, name) for name in ("Ann", "Ben", "Cat", "Dev")]

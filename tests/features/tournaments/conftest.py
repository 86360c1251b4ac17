import pytest

from tests.api.conftest import nobody
from tests.api.world import register
from tests.support.boards import hold

__all__ = ["nobody"]  # which holds every answer to the schema


@pytest.fixture
def ada(nobody, dice_boards):
    return register(nobody, "ada")


@pytest.fixture
def bo(nobody):
    return register(nobody, "bo_")


@pytest.fixture
def event(ada, club, clock):
    """The club's tournament of two boards, open for two days. Of its members, Cy is a guest."""
    return hold(ada, club)

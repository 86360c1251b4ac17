import pytest

from tests.api.contract import check_answer
from tests.api.world import World


@pytest.fixture
def nobody(nobody):
    """Every answer that these tests get in process is also held to the OpenAPI schema."""
    nobody.http.event_hooks["response"].append(check_answer)
    return nobody


@pytest.fixture
def world(nobody, dice_boards):
    return World(nobody)

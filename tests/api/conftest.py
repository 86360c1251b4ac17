import pytest

from tests.api.contract import check_answer
from tests.api.world import World
from tests.support.mailbox import shared_mailbox
from tests.support.provider import shared_provider


@pytest.fixture
def nobody(nobody):
    """Every answer that these tests get in process is also held to the OpenAPI schema."""
    nobody.http.event_hooks["response"].append(check_answer)
    return nobody


@pytest.fixture
def world(nobody, settings, dice_boards):
    settings.OIDC_PROVIDERS = [shared_provider().entry]
    shared_mailbox().receive_from(settings)
    return World(nobody)

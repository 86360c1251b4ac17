import pytest

from games.models import Game
from games.repair.audit import audit_game
from tests.api.conftest import nobody

__all__ = ["nobody"]  # which holds every answer to the schema


@pytest.fixture
def audited(db):
    yield
    assert {audit_game(pk).fault for pk in Game.objects.values_list("pk", flat=True)} <= {""}

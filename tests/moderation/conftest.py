import pytest

from tests.features.service.conftest import nobody, operator, users
from tests.support.provider import shared_provider

__all__ = ["nobody", "operator", "users"]


@pytest.fixture
def provider(settings):
    settings.OIDC_PROVIDERS = [shared_provider().entry]
    return shared_provider()

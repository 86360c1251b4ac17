import pytest

from tests.admin.desk import PASSWORD, Desk


@pytest.fixture
def root(db):
    return Desk("root", superuser=True)


@pytest.fixture
def manager(db):
    return Desk("manager", group="Club managers")


@pytest.fixture
def auditor(db):
    return Desk("auditor", group="Auditors")


@pytest.fixture
def dee(nobody):
    """A registered player."""
    return nobody.signed_in(nobody.post("/auth/register", username="dee", password=PASSWORD))

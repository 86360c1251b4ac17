from functools import partial

import pytest

from tests.promises.racing import Lane, outcomes


@pytest.fixture
def race():
    lanes = Lane(), Lane()
    yield partial(outcomes, lanes)
    for lane in lanes:
        lane.close()

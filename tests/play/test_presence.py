"""Who has a stream open, as several processes report it."""

from uuid import uuid4

import pytest

from games.live import presence
from games.live.hub import Hub
from games.models import Presence, Streamer
from tests.support.queries import recorded_queries

ADA, BO = uuid4(), uuid4()


class Process:
    def __init__(self):
        self.hub = Hub()
        self.report = presence.Reporter(self.hub).report

    def streams(self, player, *changes):
        for change in changes:
            self.hub.count(player, change)
        self.report()


@pytest.fixture
def webs(db, clock):
    return Process(), Process()


def state(player):
    return player in presence.connected([player]), player in presence.online([player])


def test_a_player_is_online_until_a_minute_after_their_last_stream_anywhere(webs, clock):
    one, other = webs
    one.streams(ADA, +1, +1)
    other.streams(ADA, +1)
    one.streams(ADA, -1, -1)
    assert (state(ADA), state(BO)) == ((True, True), (False, False))

    other.streams(ADA, -1)
    one.streams(BO, +1, -1)
    clock.advance(seconds=59)
    assert state(ADA) == state(BO) == (False, True)
    clock.advance(seconds=2)
    assert state(ADA) == (False, False)
    for web in webs:
        web.report()
    assert not Presence.objects.exists()


def test_the_players_of_a_crashed_process_drop_off(webs, clock):
    crashed, alive = webs
    crashed.streams(ADA, +1)
    alive.streams(BO, +1)

    for seconds, left in ((15, (False, True)), (46, (False, False))):
        clock.advance(seconds=seconds)
        alive.report()
        assert (state(ADA), state(BO)) == (left, (True, True))
    Process().streams(BO, +1)
    assert Streamer.objects.count() == 2


def test_a_process_writes_everything_again_if_the_database_goes_back(webs, clock):
    web, _ = webs
    web.streams(ADA, +1)
    backup = [*Streamer.objects.all(), *Presence.objects.all()]
    web.streams(ADA, -1)
    web.streams(BO, +1)
    Streamer.objects.all().delete()
    for row in backup:
        row.save(force_insert=True)

    clock.advance(seconds=5)
    web.report()

    assert presence.connected([ADA, BO]) == {BO}


def test_idle_streams_cost_two_statements_in_five_seconds(webs, clock):
    web, unused = webs
    for _ in range(50):
        web.streams(uuid4(), +1)

    with recorded_queries() as statements:
        for _ in range(5):
            clock.advance(seconds=1)
            web.report()
            unused.report()

    assert len([each for each in statements if "games_" in each]) == 2

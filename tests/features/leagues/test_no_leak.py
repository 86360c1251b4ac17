"""A league shows nothing that depends on a hidden card, even to an organiser who watches."""

from unittest.mock import patch

import pytest

from games.features.leagues.models import Match
from tests.features.leagues.night import Night
from tests.promises.test_no_leak import undone
from tests.promises.twins import Script, twin_of
from tests.support.logs import store

pytestmark = pytest.mark.once


def test_no_route_of_a_league_tells_twins_apart(ada, club, clock):
    cup = Night(ada, club, 2)
    [match] = cup.open(1)
    (south, north), (west, east) = cup.players.values()
    seats = {"south": south, "west": west, "north": north, "east": east}
    record = Script(seats, "table").until(2, "playing", "west", 3).record()
    ruling = {"winner": cup.pairs[0], "reason": "Agreed"}
    probes = [
        *(("GET", path, None) for path in ("/leagues", cup.path, f"{cup.path}/standings")),
        *(("POST", cup.ruling(match), ruling), ("POST", f"{cup.path}/rounds", {"number": 1})),
    ]

    worlds = []
    for each in (record, twin_of(record, None)):
        with (
            undone(),
            patch("games.audit.form._check_hash", lambda seq, event, before: event["hash"]),
        ):
            store(each, club["id"])
            Match.objects.update(game=record["game"])
            assert cup.now(match)["table"]["hand_number"] == 2
            worlds.append([who.send(*probe).text for who in (west, ada) for probe in probes])

    assert worlds[0] == worlds[1]

"""However a move interleaves with a rival, one of them comes wholly before the other."""

import json
from functools import partial
from uuid import uuid4

import pytest

from games.engine.commands import PlayCard
from games.engine.events import Event, chained
from games.engine.evolve import replay
from games.models import Standing
from games.play import tables
from games.play.changes import locked
from games.repair.audit import audit_game
from games.repair.rebuild import rebuild_game, rebuild_standings
from games.scheduling import schedule
from games.store import log
from games.store.table import now
from tests.golden import records
from tests.promises.racing import Person
from tests.support.logs import moves_of, row_of, store, stored
from tests.support.play import game_id, service_was_up
from tests.support.quick import move_for_person, play_on, state_of, to_bid

pytestmark = pytest.mark.django_db(transaction=True)


class SouthToBid:
    def __init__(self, nobody):
        self.person = Person(nobody)
        self.game = self.person.open_table()
        self.turn = play_on(self.game, to_bid("south")).turn_number

    def bid(self, tricks):
        return self.person.will("POST", f"{self.game}/bids", {"tricks": tricks, "turn": self.turn})

    def made(self, field):
        return lambda: tuple(move[field] for move in moves_of(self.game, seat="south"))


def test_a_double_tap(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        return table.bid(3), table.bid(3), table.made("tricks")

    assert race(prepare, alike=True) == {(200, 200, (3,))}


def test_two_devices_with_different_moves(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        return table.bid(3), table.bid(4), table.made("tricks")

    assert race(prepare) == {(200, "stale_turn", (3,)), ("stale_turn", 200, (4,))}


def test_a_look_against_a_blind_nil(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        mine = stored(table.game).filter(data__seat="south").exclude(type="seat_taken")
        return (
            table.person.will("POST", f"{table.game}/look"),
            table.person.will("POST", f"{table.game}/bids", {"tricks": 0, "blind": True}),
            lambda: tuple(mine.values_list("type", flat=True)),
        )

    assert race(prepare) == {
        (200, "blind_nil_unavailable", ("hand_seen",)),
        (200, 200, ("bid_made", "hand_seen")),
    }


def test_a_player_against_their_own_timeout(race, nobody, clock):
    def prepare():
        table = SouthToBid(nobody)
        clock.advance(seconds=31)
        service_was_up()
        timeout = partial(schedule.play_due, [game_id(table.game)])
        return table.bid(3), timeout, table.made("by")

    assert race(prepare) == {(200, None, ("player",)), ("stale_turn", None, ("timeout",))}


def test_a_task_run_twice_at_once(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        move_for_person(table.game)
        task = partial(schedule.play_due, [game_id(table.game)], now() + 100)
        return task, task, lambda: tuple(m["seat"] for m in moves_of(table.game)[table.turn :])

    assert race(prepare, alike=True) == {(None, None, ("west", "north", "east"))}


def end_by_staff(game):
    tables.end_game(game_id=game_id(game))
    return 200


BID = "hand_seen bid_made"
LEFT = "seat_left game_abandoned"
#: Each rival, then the bid's answer and the log if the rival comes first, and the log if second.
RIVALS = {
    "look": (("POST", "/look", None), 200, BID, BID),
    "cut": (("POST", "/cut", {"text": "00"}), 200, f"deck_cut {BID}", f"{BID} deck_cut"),
    "pace": (("PATCH", "", {"pace": "fast"}), 200, f"pace_changed {BID}", f"{BID} pace_changed"),
    "leave": (("POST", "/leave", None), "game_over", LEFT, f"{BID} {LEFT}"),
    "staff": (None, "game_over", "game_abandoned", f"{BID} game_abandoned"),
}


@pytest.mark.parametrize("name", RIVALS)
def test_a_move_that_is_overtaken_between_its_read_and_its_write(race, nobody, name):
    request, answer, rival_first, rival_second = RIVALS[name]

    def prepare():
        table = SouthToBid(nobody)
        before, rival = state_of(table.game).version, partial(end_by_staff, table.game)
        if request:
            method, route, body = request
            rival = table.person.will(method, table.game + route, body)

        def written():
            events = log.events(game_id(table.game))
            assert state_of(table.game) == replay(events)
            return " ".join(event.type for event in events[before:])

        return table.bid(3), rival, written

    assert race(prepare) == {(answer, 200, rival_first), (200, 200, rival_second)}


def test_a_move_against_a_rebuild(race, nobody):
    def prepare():
        table = SouthToBid(nobody)
        row_of(table.game).update(deuces=True)  # so that the rebuild has to write
        return (
            table.bid(3),
            partial(rebuild_game, game_id(table.game)),
            lambda: audit_game(game_id(table.game)).fault,
        )

    assert race(prepare) == {(200, True, "")}


def one_card_from_the_end(player_id):
    """A copy of a golden game with this host, and a function that plays its last card."""
    record = records.load("standard")
    host = record["events"][1]["data"]["player"]
    events = json.loads(json.dumps(record["events"]).replace(host, str(player_id)))
    last = [event for event in events if event["type"] == "card_played"][-1]
    new_id, earlier = str(uuid4()), map(Event.from_json, events[: last["seq"] - 1])
    game = store(record | {"game": new_id, "events": list(chained(new_id, earlier))})

    def finish():
        with locked(game_id(game)) as table:
            table.perform(PlayCard(**last["data"]))

    return finish


@pytest.mark.parametrize("earlier", [0, 1], ids=["a first game", "a second game"])
def test_the_end_of_a_game_against_a_rebuild_of_standings(race, earlier):
    def prepare():
        player_id = uuid4()
        for _ in range(earlier):
            one_card_from_the_end(player_id)()
        Standing.objects.filter(player=player_id).update(games=7)
        counts = Standing.objects.filter(player=player_id).values_list("games", flat=True)
        rebuild = partial(rebuild_standings, player_id)
        return one_card_from_the_end(player_id), rebuild, lambda: sum(counts)

    assert race(prepare) == {(None, None, earlier + 1)}

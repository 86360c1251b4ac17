"""What a real server cannot be made to do on cue: a given instant, and a given interleaving."""

import time
from datetime import datetime, timedelta
from itertools import count

import pytest
from django.db import connection

from games.hooks import Notice
from games.live.game_feed import GameFeed
from games.live.player_feed import PlayerFeed
from games.live.reading import fill
from games.store.loading import load
from tests.live.listening import reader_of
from tests.support.client import Caller
from tests.support.logs import row_of
from tests.support.play import game_id


@pytest.fixture
def nobody(db):
    return Caller.in_process()


def test_a_ticket_works_until_it_expires_and_not_after(nobody, ada, clock, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: clock.moment.timestamp())
    issued = ada.post("/auth/stream-ticket")
    expiry, ticket = datetime.fromisoformat(issued["expires_at"]), {"ticket": issued["ticket"]}
    assert timedelta(0) < expiry - clock.moment <= timedelta(minutes=5)

    clock.moment = expiry - timedelta(milliseconds=1)
    assert nobody.send("GET", "/me/stream", params=ticket).status_code == 200

    clock.moment = expiry + timedelta(milliseconds=1)
    assert nobody.refusal("GET", "/me/stream", params=ticket) == (401, "not_authenticated")


def open_feed(reader, game):
    table = load(game_id(game))
    feed = GameFeed.opened(reader_of(reader), table, after=None, order="suit")
    feed.take()
    return feed


def interrupted(action, *, before_statement, by):
    """Run `action`, with `by` coming before one of its SQL statements. False if it has too few."""
    numbers = count(1)

    def interrupt(execute, *statement):
        if next(numbers) == before_statement:
            by()
        return execute(*statement)

    with connection.execute_wrapper(interrupt):
        action()
    return next(numbers) > before_statement


@pytest.mark.parametrize("polling", [False, True], ids=["hinted", "polling"])
@pytest.mark.parametrize("loss", ["logout", "removal"])
def test_access_lost_in_the_middle_of_a_read_lets_nothing_later_out(nobody, ada, loss, polling):
    def try_at(number):
        watcher = nobody.guest()
        club = ada.found_club(watcher)
        game = ada.duo(club)
        feed = open_feed(watcher, game)
        ada.patch(game, pace="fast")

        def lose_access_and_move():
            if loss == "logout":
                watcher.post("/auth/logout")
            else:
                ada.delete(f"/clubs/{club['id']}/members/{watcher.id}")
            ada.post(f"{game}/cut", text="c0ffee")

        reached = interrupted(
            lambda: fill([feed], polling=polling), before_statement=number, by=lose_access_and_move
        )
        return reached, feed.take()

    for number in count(1):
        reached, sent = try_at(number)
        assert b"c0ffee" not in sent
        if not reached:
            break
    assert number > 2
    assert b"pace_changed" in sent, "Left alone, the read does bring the news."


def test_a_ticket_that_was_matched_again_between_two_reads_is_announced_again(ada):
    feed = PlayerFeed(reader_of(ada))
    feed.catch_up([], [], {})

    for game in ("first", "second"):
        ticket = {"id": "1", "status": "matched", "game": game}
        feed.catch_up([Notice(feed.topic, "ticket", "1", ticket, feed.read_at)], [], {})
        assert game.encode() in feed.take()


def test_one_unreadable_game_does_not_silence_the_others(ada, club):
    broken, sound = ada.duo(club), ada.duo(club)
    feeds = [open_feed(ada, broken), open_feed(ada, sound)]
    from_a_newer_server = {"seq": 3, "type": "table_flipped", "at": "2030-01-01T00:00Z", "data": {}}
    row_of(broken).get().events.create(**from_a_newer_server)
    row_of(broken).update(version=3)
    ada.patch(sound, pace="fast")

    fill(feeds, polling=False)

    assert [feed.closed for feed in feeds] == [True, False]
    assert b"pace_changed" in feeds[1].take()

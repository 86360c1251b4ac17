"""Streams whose history a restore or a failover has taken away."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from games.live import game_feed
from games.live.player_feed import PlayerFeed
from games.live.reading import fill
from tests.api.contract import check_message
from tests.live.conftest import tuned
from tests.live.listening import events_in, reader_of, the_rest, up_to
from tests.live.test_moments import open_feed
from tests.support import sse
from tests.support.client import Caller
from tests.support.play import eventually, my_turn, play_until, run_bots
from tests.support.queries import recorded_queries
from tests.support.restoring import Backup
from tests.support.server import Server

either_read = pytest.mark.parametrize("polling", [False, True], ids=["hinted", "polling"])


@pytest.fixture
def nobody(db):
    return Caller.in_process()


@pytest.fixture
def game(ada):
    game = ada.solo()
    run_bots(game)
    return game


@contextmanager
def lost():
    """What is done inside is seen by whoever looks, and then never happened."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def add_events(player, game, count, first):
    """Changes of pace, which leave the turn where it is."""
    for _ in range(count):
        pace = player.get(game)["pace"]
        player.patch(game, pace={"instant": first, "fast": "normal", "normal": "fast"}[pace])
    return player.get(game)


def heard(feed, *, polling=False):
    """What the hub would send, until the feed has caught up."""
    fill([feed], polling=polling)
    while feed.behind and not feed.closed:
        fill([feed], polling=False)
    return list(sse.parse(feed.take().decode().splitlines()))


def resumed(reader, game, headers=None, **params):
    with sse.stream(reader, f"{game}/stream", headers, **params) as messages:
        return the_rest(messages)


def afresh(reader, game):
    """A reset, every event, and the view."""
    view = reader.get(game)
    events = [(None, each["seq"], each) for each in reader.all_of(f"{game}/events")]
    return [("reset", 0, {"version": view["version"]}), *events, ("view", None, view)]


@either_read
@pytest.mark.parametrize("since", [0, 1, 2, 3], ids=["gone", "shorter", "as long", "longer"])
def test_an_open_stream_starts_again(ada, game, since, polling):
    feed = open_feed(ada, game)
    with lost():
        add_events(ada, game, 2, "fast")
        heard(feed)
    add_events(ada, game, since, "normal")

    assert heard(feed, polling=polling) == afresh(ada, game)
    assert heard(feed, polling=polling) == []


@pytest.mark.parametrize("since", [0, 1, 2, 3], ids=["gone", "shorter", "as long", "longer"])
def test_a_resumed_stream_starts_again(ada, game, since):
    with lost():
        held = add_events(ada, game, 2, "fast")
    add_events(ada, game, since, "normal")

    assert resumed(ada, game, after=held["version"], log_hash=held["log_hash"]) == afresh(ada, game)


@pytest.mark.parametrize("ahead", [1, 10**18])
def test_a_place_past_the_end_of_the_log_needs_no_hash(ada, game, ahead):
    place = ada.get(game)["version"] + ahead

    assert resumed(ada, game, after=place) == afresh(ada, game)
    assert resumed(ada, game, {"Last-Event-ID": str(place)}) == afresh(ada, game)


@pytest.mark.parametrize("field", ["log_hash", "revision"])
def test_an_answer_that_the_stream_never_brought_can_be_lost_too(ada, game, field):
    place = ada.get(game)["version"]
    with lost():
        answer = add_events(ada, game, 1, "fast")

    assert resumed(ada, game, after=place, **{field: answer[field]}) == afresh(ada, game)


def test_a_heartbeat_shows_a_reader_that_it_holds_more_than_its_stream(ada, game):
    feed = open_feed(ada, game)
    with lost():
        answer = add_events(ada, game, 1, "fast")
    feed._next_beat = 0

    feed.beat()

    [beat] = heard(feed)
    assert beat.data["revision"] == ada.get(game)["revision"] < answer["revision"]


def test_a_reader_whose_history_is_whole_carries_on_whichever_view_it_holds(ada, game):
    views = [add_events(ada, game, 1, "fast") for _ in range(3)]
    place = views[1]["version"]

    for view in views:
        held = {"log_hash": view["log_hash"], "revision": view["revision"]}
        assert resumed(ada, game, after=place, **held) == afresh(ada, game)[-2:]


def test_a_hash_of_another_game_is_not_this_ones_history(ada, game):
    other = ada.get(ada.solo())

    assert resumed(ada, game, after=1, log_hash=other["log_hash"]) == afresh(ada, game)


@pytest.mark.parametrize(
    "bad", [{"log_hash": "c0ffee"}, {"log_hash": "G" * 64}, {"revision": -1}, {"revision": "x"}]
)
def test_what_cannot_be_a_hash_or_a_revision_is_refused(ada, game, bad):
    answer = ada.send("GET", f"{game}/stream", params=bad)

    assert answer.status_code == 400
    assert [error["field"] for error in answer.json()["errors"]] == list(bad)


@either_read
def test_a_lost_invite_lowers_the_revision_of_the_same_events(ada, bo, club, polling):
    game = ada.duo(club)
    feed = open_feed(ada, game)
    with lost():
        ada.post(f"{game}/invites", player=bo.id)
        [(_, _, view)] = heard(feed)
    held = {"after": view["version"], "log_hash": view["log_hash"], "revision": view["revision"]}

    assert heard(feed, polling=polling) == afresh(ada, game)
    assert resumed(ada, game, **held) == afresh(ada, game)


def test_a_game_that_was_over_is_in_play_again(ada, game):
    with lost():
        over = ada.post(f"{game}/leave")

    assert resumed(ada, game, after=over["version"]) == afresh(ada, game)


def test_a_reset_in_the_middle_of_a_long_catch_up(ada, game, monkeypatch):
    monkeypatch.setattr(game_feed, "EVENTS_IN_A_BATCH", 2)
    feed = open_feed(ada, game)
    with lost():
        add_events(ada, game, 4, "fast")
        fill([feed], polling=False)
        assert feed.take()
        assert feed.behind
    add_events(ada, game, 5, "normal")

    assert heard(feed) == afresh(ada, game)


@either_read
def test_a_game_that_is_gone_closes_its_own_stream_and_no_other(ada, game, polling):
    other = open_feed(ada, game)
    with lost():
        feed = open_feed(ada, gone := ada.solo())
    add_events(ada, game, 1, "fast")

    fill([feed, other], polling=polling)

    assert list(sse.parse(feed.take().decode().splitlines())) == [("reset", 0, {"version": 0})]
    assert (feed.closed, other.closed) == (True, False)
    assert b"pace_changed" in other.take()
    assert ada.refusal("GET", f"{gone}/stream?after=0") == (404, "not_found")


def test_a_reader_whose_seat_was_lost_hears_nothing_more(ada, bo):
    game, code = ada.table()
    with lost():
        bo.post(f"/tables/{code}/join")
        feed = open_feed(bo, game)

    assert (heard(feed), feed.closed) == ([], True)


def test_each_reader_is_replayed_only_what_they_may_see(ada, bo, cy, club):
    game = ada.duo(club, bo)
    play_until(game, [ada, bo], lambda view: view["last_trick"])
    with lost():
        add_events(ada, game, 1, "fast")
        feeds = {reader: open_feed(reader, game) for reader in (ada, bo, cy)}

    for reader, feed in feeds.items():
        assert heard(feed) == afresh(reader, game)


def test_an_ordinary_batch_takes_three_queries_and_a_quiet_poll_two(ada, game):
    feed = open_feed(ada, game)
    add_events(ada, game, 1, "fast")

    for polling, expected in ((False, 3), (True, 2)):
        with recorded_queries() as statements:
            fill([feed], polling=polling)
        assert len(statements) == expected


@pytest.mark.parametrize("what", ["invite", "ticket", "turn"])
def test_a_players_stream_starts_again_with_what_is_pending(ada, bo, club, game, what):
    table, feed = ada.duo(club), PlayerFeed(reader_of(ada))
    pending = heard(feed)
    with lost():
        if what == "invite":
            ada.post(f"{table}/invites", player=bo.id)
        elif what == "ticket":
            ada.post("/queue")
        else:
            play_until(game, [ada], lambda view: my_turn(view) and view["phase"] == "playing")
        assert heard(feed)

    assert [message.name for message in pending] == ["your_turn"]
    reset, *again = heard(feed)
    assert (reset.name, again) == ("reset", pending)
    check_message(reset, {"$ref": "#/components/schemas/PlayerStreamMessage"})
    assert heard(feed) == []


def test_a_real_restore_resets_only_the_streams_that_lost_something(tmp_path):
    with Server(tmp_path, tuned(poll=0.1)) as server:
        ada = server.nobody.guest("Ada")
        game, untouched = ada.solo(), ada.solo()
        eventually(lambda: my_turn(ada.get(game)) and my_turn(ada.get(untouched)))
        backup = Backup(server)
        add_events(ada, game, 2, "fast")
        with (
            sse.stream(ada, f"{game}/stream") as messages,
            sse.stream(ada, f"{untouched}/stream") as others,
        ):
            up_to(messages, "view")
            up_to(others, "view")

            backup.restore()

            assert up_to(messages, "view") == afresh(ada, game)
            for path, stream in ((game, messages), (untouched, others)):
                ada.post(f"{path}/look")
                news = up_to(stream, "view")
                assert [each["type"] for each in events_in(news[:1])] == ["hand_seen"]

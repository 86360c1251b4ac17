"""Under a crowd, callers take turns, players' streams go first, and new games give way."""

import asyncio
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.utils import timezone

from common import strain
from common.models import Process
from common.pools import Pool
from games.live import hub
from games.live.feed import Feed, Reader
from games.models import Game
from games.scheduling import sweeper
from spades_api.http import dispatch
from spades_api.http.turns import NoRoom, Turns


def run(story):
    # On a thread of its own, since the browser's tests may have a loop running on this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(story, 60)).result()


async def served_and_refused(callers, waiting, cancelled=()):
    turns, served, refused = Turns(Pool("", 1, waiting)), [], []

    async def ask(caller):
        try:
            async with turns.take(caller):
                served.append(caller)
                await asyncio.sleep(0.001)
        except NoRoom:
            refused.append(caller)

    asking = [asyncio.create_task(ask(caller)) for caller in callers]
    await asyncio.sleep(0)
    for place in cancelled:
        asking[place].cancel()
    await asyncio.wait(asking)
    await ask("!")
    return "".join(served), "".join(refused)


@pytest.mark.once
@pytest.mark.parametrize(
    ("callers", "waiting", "cancelled", "outcome"),
    [
        ("aaaabcb", 9, (), ("abcabaa!", "")),
        ("aaaaabc", 3, (), ("abca!", "aaa")),
        ("abcde", 2, (), ("abc!", "de")),
        ("abcd", 9, (0, 2), ("abd!", "")),
    ],
    ids=["in turns", "the greedy lose", "of equals the latest lose", "some go away"],
)
def test_callers_share_a_pool(callers, waiting, cancelled, outcome):
    assert run(served_and_refused(callers, waiting, cancelled)) == outcome


@pytest.fixture
def seconds(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(strain, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(strain, "_signs", deque(maxlen=strain.SIGNS))
    monkeypatch.setattr(strain, "_longest", 0)
    return clock


@pytest.mark.once
@pytest.mark.parametrize(
    ("wait", "waiting", "apart", "overloaded"),
    [
        (0.3, 20, 1, True),
        (0.2, 500, 1, False),
        (9, 19, 1, False),
        (9, 20, 0.1, False),
        (9, 20, 6, False),
    ],
)
def test_only_a_crowd_that_keeps_waiting_is_an_overload(seconds, wait, waiting, apart, overloaded):
    for _ in range(3):
        seconds.now += apart
        strain.note_wait(wait, waiting)

    assert strain.is_overloaded() == overloaded
    seconds.now += strain.WITHIN_SECONDS
    assert not strain.is_overloaded()


async def ask(method, path, token=b""):
    sent, headers = [], [(b"host", b"testserver"), (b"authorization", token)]
    scope = {"type": "http", "http_version": "1.1", "method": method, "path": f"/api/v1{path}"}
    scope |= {"headers": headers, "query_string": b"", "root_path": "", "server": ("a", 80)}

    async def send(message):
        sent.append(message)

    await dispatch.dispatch(scope, b"", send)
    return sent[0]["status"], dict(sent[0]["headers"]).get(b"retry-after")


@pytest.mark.once
def test_an_overload_refuses_only_new_games_and_spreads_their_return(seconds):
    for _ in range(3):
        seconds.now += 1
        strain.note_overload()

    async def story():
        return [await ask("POST", "/games") for _ in range(30)], await ask("GET", "/games")

    openings, listing = run(story())

    assert {status for status, _ in openings} == {503}
    assert len(waits := {int(wait) for _, wait in openings}) > 3
    assert waits <= {*range(5, 16)}
    assert listing == (401, None)
    seconds.now += strain.WITHIN_SECONDS
    assert run(ask("POST", "/games")) == (401, None)


@pytest.mark.once
def test_one_callers_flood_of_moves_does_not_fill_the_batches(monkeypatch):
    batched, answer = [], ({"status": 204, "headers": []}, b"")

    async def in_a_batch(move):
        batched.append(dict(move.scope["headers"])[b"authorization"])
        await asyncio.sleep(0)
        return answer

    monkeypatch.setattr(dispatch._batcher, "answer", in_a_batch)
    monkeypatch.setattr(dispatch, "handle", lambda *request, disconnect: answer)

    async def story():
        tokens = [b"greedy"] * 50 + [b"other"]
        return await asyncio.gather(*(ask("POST", f"/games/{uuid4()}/plays", t) for t in tokens))

    assert run(story()) == [(204, None)] * 51
    assert batched == [b"greedy"] * dispatch.BATCHED_FOR_ONE + [b"other"]


class Watcher(Feed):
    can_wait = True


@pytest.mark.once
def test_a_players_stream_is_read_before_most_who_only_watch(monkeypatch, settings):
    settings.REDIS_URL, reads, done = "", [], threading.Event()
    player = Feed(Reader(uuid4(), ""), uuid4())
    watchers = [Watcher(player.reader, player.topic) for _ in range(250)]
    for catching_up in watchers[-3:]:
        catching_up.behind = True

    def fill(feeds, polling):
        reads.append(set(feeds))
        for feed in feeds:
            feed.behind = False
        if watchers[-1] in feeds:
            done.set()

    async def write(batch):
        pass

    async def story():
        streams = hub.Hub()
        for feed in (*watchers, player):
            streams.add(feed, SimpleNamespace(write=write))
        await asyncio.to_thread(done.wait, 60)

    monkeypatch.setattr(hub, "fill", fill)
    monkeypatch.setattr(hub, "POLL_SECONDS", 3600)
    monkeypatch.setattr(hub, "outages", SimpleNamespace(guarded=lambda work: work()))
    monkeypatch.setattr(hub.notify, "local_listeners", [])
    run(story())

    assert reads[:3] == [{player, *watchers[:100]}, {*watchers[100:200]}, {*watchers[200:249]}]


def test_workers_are_behind_when_many_accounts_bots_are_late(ada, bo, clock):
    def late(player):
        Game.objects.filter(pk=player.solo()[-36:]).update(sweep_at=clock.moment, deadline=None)

    late(ada), late(ada), late(bo)
    assert not sweeper.workers_are_behind(2)
    clock.advance(seconds=2)
    assert not sweeper.workers_are_behind(2)  # none is running, which refusing games cannot mend

    now = timezone.now()
    Process.objects.create(pk=uuid4(), part="worker", pid=1, started_at=now, seen_at=now)

    assert [sweeper.workers_are_behind(accounts) for accounts in (2, 3)] == [True, False]
    Game.objects.update(sweep_at=now - timedelta(seconds=0.5))
    assert not sweeper.workers_are_behind(2)

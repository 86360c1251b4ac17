"""Moves that arrive together share a read and a commit, and each gets the answer it would alone."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.db import connection
from django.db.models import F
from prometheus_client import REGISTRY

from common.db import batch
from games.models import Game
from games.store import append
from spades_api.http import batching
from spades_api.http.batching import Batcher, Move, answer_together
from spades_api.http.wsgi_bridge import handle
from tests.play.test_write_path import failing_commits
from tests.support.logs import stored
from tests.support.play import game_id
from tests.support.queries import recorded_queries
from tests.support.quick import play_on, state_of, to_bid

pytestmark = pytest.mark.django_db(transaction=True)


def bidding_table(player):
    game = player.solo()
    play_on(game, to_bid("south"))
    return game


def as_a_move(who, game, body):
    content = json.dumps(body).encode()
    headers = {"authorization": f"Bearer {who.token}", "content-length": str(len(content))}
    scope = {
        **{"type": "http", "method": "POST", "http_version": "1.1", "query_string": b""},
        "server": ("localhost", 80),
        "path": f"/api/v1{game}/bids",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }
    return Move(scope, content, game_id(game))


def together(*bids):
    """The status of each bid in one batch, or None for one that is given back."""
    found = answer_together([as_a_move(*each) for each in bids])
    return [answer and answer[0]["status"] for answer in found]


def answers(*bids):
    """As the server gives them: in one batch, and then alone if need be."""
    moves = [as_a_move(*each) for each in bids]
    found = zip(answer_together(moves), moves, strict=True)
    sent = [answer or handle(move.scope, move.body) for answer, move in found]
    return [httpx.Response(start["status"], content=content) for start, content in sent]


def bid_at(game):
    bid = state_of(game).hand.bids.get("south")
    return bid and bid.tricks


def test_six_moves_share_one_read_and_one_commit_and_each_sees_its_own_cards(nobody, told):
    players = [nobody.guest() for _ in range(6)]
    bids = [(who, bidding_table(who), {"tricks": n}) for n, who in enumerate(players, 1)]
    told.changes.clear()

    with recorded_queries() as queries:
        found = answers(*bids)

    assert sum("clubs_token" in query for query in queries) == 1
    assert len(queries) == 3 or connection.vendor == "sqlite"
    assert len(told.changes) == 6
    assert [bid_at(game) for _, game, _ in bids] == [1, 2, 3, 4, 5, 6]
    assert [answer.json() for answer in found] == [who.get(game) for who, game, _ in bids]


def test_each_caller_in_a_batch_is_checked_apart(ada, bo, cy, outsider, told):
    adas, bos, cys = map(bidding_table, (ada, bo, cy))
    cy.post("/auth/logout")

    found = answers(
        (outsider, adas, {"tricks": 1}),
        (cy, cys, {"tricks": 2}),
        (bo, bos, {"tricks": 14}),
        (ada, adas, {"tricks": 4}),
    )

    assert [answer.status_code for answer in found] == [404, 401, 400, 200]
    assert [bid_at(game) for game in (adas, bos, cys)] == [4, None, None]


def test_of_moves_for_one_turn_the_first_is_made_and_the_others_run_alone(ada, bo, told):
    game, other = bidding_table(ada), bidding_table(bo)
    turn = state_of(game).turn_number
    rivals = [(ada, game, {"tricks": tricks, "turn": turn}) for tricks in (3, 3, 5)]

    found = answers(*rivals, (bo, other, {"tricks": 2}))

    assert [answer.status_code for answer in found] == [200, 200, 409, 200]
    assert (bid_at(game), stored(game).filter(turn=turn).count()) == (3, 1)


def test_an_overtaken_move_leaves_no_answer_count_or_log_line(ada, bo, told, monkeypatch, caplog):
    game, other, write = bidding_table(ada), bidding_table(bo), append.write

    def after_a_rival(writes):
        if not batch.current.get():
            Game.objects.filter(pk=game_id(game)).update(version=F("version") + 1)
        return write(writes)

    caplog.set_level("INFO", "spades_api.requests")
    caplog.clear()
    before = count_of_moves()
    monkeypatch.setattr(append, "write", after_a_rival)

    assert together((ada, game, {"tricks": 3}), (bo, other, {"tricks": 2})) == [None, 200]

    assert [record.status for record in caplog.records] == [200]
    assert count_of_moves() == before + 1


def test_a_move_that_needs_a_transaction_is_given_back_untouched(ada, bo, told):
    waiting, _ = ada.table()
    other = bidding_table(bo)

    assert together((ada, waiting, {"tricks": 3}), (bo, other, {"tricks": 2})) == [None, 200]


def test_after_a_slow_commit_the_clocks_that_it_started_restart_together(
    nobody, told, clock, monkeypatch
):
    bids, commits, write = [], [], append.write
    for _ in range(3):
        host, west = nobody.guest(), nobody.guest()
        game, code = host.table()
        west.post(f"/tables/{code}/join", seat="west"), host.post(f"{game}/start")
        play_on(game, to_bid("south"))
        bids.append((host, game, {"tricks": 3}))

    def slowly(writes):
        if writes and not batch.current.get():
            commits.append(len(writes))
            clock.advance(seconds=2)
        return write(writes)

    monkeypatch.setattr(append, "write", slowly)

    assert together(*bids) == [200] * 3
    assert commits == [3, 3]
    assert {stored(game).last().type for _, game, _ in bids} == {"clock_restarted"}


def count_of_moves():
    return REGISTRY.get_sample_value("spades_moves_total", {"by": "player"})


def test_when_the_shared_commit_fails_nobody_is_told_of_a_move(ada, bo, told):
    bids = [(who, bidding_table(who), {"tricks": 3}) for who in (ada, bo)]
    told.changes.clear()

    with failing_commits():
        assert [answer.status_code for answer in answers(*bids)] == [503, 503]

    assert ([bid_at(game) for _, game, _ in bids], told.changes) == ([None, None], [])


def test_a_game_that_cannot_be_saved_fails_alone(ada, bo, told, monkeypatch):
    broken, sound, write = bidding_table(ada), bidding_table(bo), append.write

    def unless_broken(writes):
        games = [each.table.game.pk for each in writes]
        if game_id(broken) in games and not batch.current.get():
            raise ValueError
        return write(writes)

    monkeypatch.setattr(append, "write", unless_broken)

    found = answers((ada, broken, {"tricks": 3}), (bo, sound, {"tricks": 3}))

    assert [answer.status_code for answer in found] == [500, 200]
    assert [bid_at(broken), bid_at(sound)] == [None, 3]


def test_each_of_many_moves_gets_its_own_answer_from_batches_of_a_bounded_size(monkeypatch):
    sizes = []
    monkeypatch.setattr(batching, "answer_together", lambda all: sizes.append(len(all)) or all)

    async def all_at_once(batcher):
        return await asyncio.gather(*map(batcher.answer, range(70)))

    with ThreadPoolExecutor(2) as threads:
        # On a thread of its own, since the browser's tests may have a loop running on this one.
        assert threads.submit(asyncio.run, all_at_once(Batcher(threads))).result() == [*range(70)]
    assert sorted(sizes) == [6, 32, 32]

"""Moves that arrive together share a read and a commit, and each gets the answer it would alone."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import pytest
from django.db import connection

from common import batches
from common.db import write_transaction
from games.play import changes
from spades_api.http.batching import Batcher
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


def rounds(*bids):
    """The answers to these bids in one batch, by their places, as each round gave them."""
    jobs = [partial(who.send, "POST", f"{game}/bids", body) for who, game, body in bids]
    return list(batches.run(jobs))


def answers(*bids):
    found = {nth: answer for each in rounds(*bids) for nth, answer in each.items()}
    return [found[nth] for nth in range(len(bids))]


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
    assert len(queries) == 2 or connection.vendor == "sqlite"
    assert len(told.changes) == 1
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


def test_of_moves_for_one_turn_the_first_is_made_and_the_others_are_answered_last(ada, bo, told):
    game, other = bidding_table(ada), bidding_table(bo)
    turn = state_of(game).turn_number

    found = rounds(
        *((ada, game, {"tricks": tricks, "turn": turn}) for tricks in (3, 3, 5)),
        (bo, other, {"tricks": 2}),
    )

    statuses = [{nth: answer.status_code for nth, answer in each.items()} for each in found]
    assert statuses == [{0: 200, 3: 200}, {1: 200}, {2: 409}]
    assert (bid_at(game), stored(game).filter(turn=turn).count()) == (3, 1)


def test_when_the_shared_commit_fails_nobody_is_told_of_a_move(ada, bo, told):
    bids = [(who, bidding_table(who), {"tricks": 3}) for who in (ada, bo)]
    told.changes.clear()

    with failing_commits():
        assert [answer.status_code for answer in answers(*bids)] == [503, 503]

    assert ([bid_at(game) for _, game, _ in bids], told.changes) == ([None, None], [])


def test_a_game_that_cannot_be_saved_fails_alone(ada, bo, told, monkeypatch):
    broken, sound, append = bidding_table(ada), bidding_table(bo), changes.append

    def unless_broken(tables, **options):
        if any(table.game.pk == game_id(broken) for table in tables):
            raise ValueError
        return append(tables, **options)

    monkeypatch.setattr(changes, "append", unless_broken)

    found = answers((ada, broken, {"tricks": 3}), (bo, sound, {"tricks": 3}))

    assert [answer.status_code for answer in found] == [500, 200]
    assert [bid_at(broken), bid_at(sound)] == [None, 3]


def test_nobody_else_runs_in_the_middle_of_a_transaction():
    def sizes(items):
        return [len(items)] * len(items)

    def in_a_transaction():
        with write_transaction():
            return batches.shared(sizes, None)

    outside = partial(batches.shared, sizes, None)

    assert list(batches.run([outside, in_a_transaction, outside])) == [{1: 1}, {0: 2, 2: 2}]


def test_a_batch_that_is_stuck_does_not_hold_up_the_next():
    started, let_go = Event(), Event()

    async def one_behind_another(batcher):
        stuck = asyncio.create_task(batcher.answer(lambda: started.set() or let_go.wait(30)))
        await asyncio.to_thread(started.wait)
        assert await batcher.answer(lambda: "answered") == "answered"
        assert not stuck.done()
        let_go.set()
        assert await stuck

    with ThreadPoolExecutor(3) as threads:
        # On a thread of its own, since the browser's tests may have a loop running on this one.
        threads.submit(asyncio.run, one_behind_another(Batcher(threads))).result()

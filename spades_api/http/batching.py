"""Moves that arrive together share their reads and their commit.

The batch reads every token and game, runs each request through Django as usual, and then writes
what they appended. No answer leaves before that commit. A request that was overtaken, or that needs
a transaction, is given back to be run again alone.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import compress
from typing import NamedTuple
from uuid import UUID

from clubs.accounts import accounts
from common import strain
from common.db import batch, outages, refresh_connection
from games.live.asgi import Scope
from games.store import append, loading
from spades_api.http.errors import unavailable
from spades_api.http.middleware import REFUSAL
from spades_api.http.wsgi_bridge import Answer, handle

logger = logging.getLogger(__name__)

MOST_IN_A_BATCH = 32
#: A move that finds the server idle waits this long for others.
GATHER_SECONDS = 0.003


class Move(NamedTuple):
    scope: Scope
    body: bytes
    game_id: UUID


class Batcher:
    """The moves that arrive while one batch is being answered make the next."""

    def __init__(self, thread: Executor) -> None:
        self._thread = thread
        self._turn = asyncio.Lock()
        self._gathering: tuple[list[Move], asyncio.Task[list[Answer | None]]] | None = None

    async def answer(self, move: Move) -> Answer | None:
        if self._gathering is None or len(self._gathering[0]) == MOST_IN_A_BATCH:
            moves: list[Move] = []
            self._gathering = moves, asyncio.create_task(self._run(moves))
        moves, answers = self._gathering
        place = len(moves)
        moves.append(move)
        return (await asyncio.shield(answers))[place]

    async def _run(self, moves: list[Move]) -> list[Answer | None]:
        began = time.monotonic()
        if not self._turn.locked():
            await asyncio.sleep(GATHER_SECONDS)
        async with self._turn:
            if self._gathering and self._gathering[0] is moves:
                self._gathering = None
            answers = await asyncio.wrap_future(self._thread.submit(answer_together, moves))
        strain.note_wait(time.monotonic() - began, len(moves))
        return answers


def answer_together(moves: Sequence[Move]) -> list[Answer | None]:
    """None for each that has to run alone."""
    try:
        refresh_connection()
        tried = _try_each(moves)
        stands = _commit([part for part, _ in tried])
    except outages.AWAY as error:
        # The commit may have gone through, so trying again could refuse a move that was made.
        outages.report(error)
        for move in moves:
            move.scope[REFUSAL] = unavailable()
        return [None] * len(moves)
    except Exception:  # nothing is written, and only the move at fault will fail alone
        logger.exception("A batch of moves failed")
        return [None] * len(moves)
    return [answer if stood else None for (_, answer), stood in zip(tried, stands, strict=True)]


def _commit(parts: Sequence[batch.Part]) -> list[bool]:
    """Whether each part stands. What they do afterwards may append too, and shares a commit."""
    written = append.write([each for part in parts for each in part.held])
    stands, later = [all(each in written for each in part.held) for part in parts], batch.Part()
    for part in compress(parts, stands):
        for action in part.afterwards:
            later.run(action)
    if later.held or later.afterwards:
        outages.guarded(partial(_commit, [later]))
    return stands


def _try_each(moves: Sequence[Move]) -> list[tuple[batch.Part, Answer | None]]:
    headers = (dict(move.scope["headers"]).get(b"authorization", b"") for move in moves)
    digests = [accounts.digest_of(each.decode("latin1").partition(" ")[2]) for each in headers]
    tokens = accounts.good_tokens(digests)
    rows = {row.game.pk: row for row in loading.game_rows([move.game_id for move in moves])}
    tried = []
    for (scope, body, game_id), digest in zip(moves, digests, strict=True):
        # A second move in one game gets no row, and so waits for the first to be committed.
        part = batch.Part({digest: tokens.get(digest), game_id: rows.pop(game_id, None)})
        try:
            answer = part.run(partial(handle, scope, body)) if part.read[game_id] else None
        except batch.MustRunAlone:
            part, answer = batch.Part(), None
        tried.append((part, answer))
    return tried

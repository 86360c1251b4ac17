"""What one `POST /plays` costs. No worker runs: the bots are moved between the measured blocks."""

from collections.abc import Awaitable, Callable
from functools import partial

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.speed import floor, seeding
from benchmarks.speed.meter import Cost, note, ratio, verdict
from benchmarks.speed.seeding import Seated
from benchmarks.speed.stack import Stack
from benchmarks.speed.wire import Wire

Requests = list[Callable[[], Awaitable[object]]]


def plays(wire: Wire, tables: list[Seated]) -> Requests:
    return [
        partial(wire.call, "POST", f"{each.path}/plays", seeding.next_play(each)) for each in tables
    ]


async def against_the_floor(stack: Stack) -> None:
    host = seeding.guest()
    tables = [seeding.solo(host) for _ in range(40)]
    with stack.web() as web:
        stack.settle()
        wire = await Wire.open(web.port, host.token)
        body = {"card": "AS", "turn": 1}
        marks = [partial(wire.call, "POST", path, body) for path in floor.create_tallies(40)]
        await Cost(stack).one_by_one(marks * 3 + plays(wire, tables))
        bare, move = Cost(stack), Cost(stack)
        for _ in range(39):
            requests = plays(wire, tables)
            await bare.one_by_one(marks)
            await move.one_by_one(requests)
    note(f"the floor: {bare}")
    note(f"a play:    {move}")
    ratio("CPU of a play against the floor", move.cpu_ms / bare.cpu_ms, 1.3)
    count = _statements(tables[0])
    verdict("SQL statements, BEGIN and COMMIT included", str(count), "6 or fewer", count <= 6)


async def late_in_a_game(stack: Stack) -> None:
    host = seeding.guest()
    early, late = ([seeding.solo(host) for _ in range(30)] for _ in range(2))
    for table in late:
        seeding.next_play(table, in_hand=100)
    with stack.web() as web:
        stack.settle()
        wire = await Wire.open(web.port, host.token)
        await Cost(stack).one_by_one(plays(wire, [seeding.solo(host) for _ in range(50)]))
        first, hundredth = Cost(stack), Cost(stack)
        for _ in range(13):
            requests = plays(wire, early), plays(wire, late)
            await first.one_by_one(requests[0])
            await hundredth.one_by_one(requests[1])
    note(f"hand 1:   {first}")
    note(f"hand 100: {hundredth}")
    ratio("a move in hand 100 against one in hand 1", hundredth.cpu_ms / first.cpu_ms, 1.3)


def _statements(table: Seated) -> int:
    body = seeding.next_play(table)
    headers = {"Authorization": f"Bearer {table.guests[0].token}", "Host": "localhost"}
    with CaptureQueriesContext(connection) as statements:
        url = f"/api/v1{table.path}/plays"
        answer = Client().post(url, body, content_type="application/json", headers=headers)
    if answer.status_code != 200:
        raise RuntimeError(answer.content)
    return len(statements)

"""One run: build the cluster, seat the tables, strike each fault, play on to the end, and check."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import httpx

from benchmarks.chaos import promises, report
from benchmarks.chaos.followers import Follower, catch_up, stream_was_true
from benchmarks.chaos.players import RETRY_SECONDS, Room, Table, open_table
from benchmarks.chaos.promises import STALL_SECONDS, Outage
from benchmarks.chaos.stage import read_logs
from benchmarks.chaos.watching import go_round, play_to_the_end
from benchmarks.chaos.webhooks import endings_of
from benchmarks.cluster.faults import KNOWN
from benchmarks.cluster.layout import Layout
from benchmarks.cluster.network import PLAYERS
from benchmarks.cluster.results import FeedReader, each_ending_came_once
from benchmarks.speed.service import release_source
from games.engine.clock import PAUSES
from tests.support.client import Caller
from tests.support.play import eventually
from tests.support.server import ROOT

#: One table in this many is also followed on its stream.
FOLLOWED = 4


def run(count: int, faults: Sequence[str], folder: Path) -> list[str]:
    """Print the figures, and give the promises that were broken."""
    source = ROOT
    if faults[0] == "upgrade":
        source = release_source()
        warm_up = "from games.bots.levels import warm_up; warm_up()"
        subprocess.run([sys.executable, "-c", warm_up], cwd=source, check=True)
    print("building the cluster ...", flush=True)
    layout = Layout(folder)
    try:
        layout.start_stores()
        layout.start_service(source)
        return list(_play(layout, count, faults))
    finally:
        for host in layout.hosts:
            host.lose_power()


def _play(layout: Layout, count: int, faults: Sequence[str]) -> Iterator[str]:
    room = Room([layout.url], PAUSES["normal"] / 1000, count * 0.005, tls=layout.tls)
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(lambda number: _seat(layout, room, number), range(count)))
    followers = [Follower(table, _client(layout)) for table in tables[::FOLLOWED]]
    for follower in followers:
        follower.start()
    go_round(tables)
    outages, reader = [], None
    for name in faults:
        if name != "upgrade":  # the release has no feed
            reader = reader or _follow_the_feed(layout)
        outages.append(_strike(name, layout, room, tables))
        go_round(tables)
    reader = reader or _follow_the_feed(layout)
    play_to_the_end(room, tables)
    reader.finish()

    logs = read_logs(layout.database_url)
    catch_up(followers, logs)
    for follower in followers:
        follower.finish()
        game = follower.table.view["id"]
        for wrong in stream_was_true(follower.events, follower.dropped, logs[game], time.time()):
            yield f"the stream of game {game} {wrong}"
        if follower.dropped:
            yield f"the stream of game {game} reset"
    yield from _judge(tables, outages, logs)
    yield from each_ending_came_once(reader.read, endings_of(logs))
    yield from promises.no_server_errors([e for e in room.exchanges if e.status not in (502, 504)])
    yield from (f"the {part} ended" for part in layout.dead_parts())
    report.totals(tables, logs)
    print(f"The feed gave {len(reader.read)} endings. {layout.manage('audit').strip()}")


def _client(layout: Layout, number: int = 0) -> httpx.Client:
    own = httpx.HTTPTransport(layout.tls, local_address=PLAYERS[number % len(PLAYERS)])
    return httpx.Client(base_url=layout.url, transport=own, timeout=30, trust_env=False)


def _seat(layout: Layout, room: Room, number: int) -> Table:
    with _client(layout, number) as http:
        table = open_table(room, Caller(http), number, "normal")
    table.start()
    return table


def _follow_the_feed(layout: Layout) -> FeedReader:
    key = layout.manage("key add cluster").split()[0]
    reader = FeedReader(Caller(_client(layout), key))
    reader.start()
    return reader


def _strike(name: str, layout: Layout, room: Room, tables: list[Table]) -> Outage:
    print(f"{name} ...", flush=True)
    fault, playing = KNOWN[name], sum(table.playing for table in tables)
    outage = Outage(name, None, blocks_moves=True, playing=playing, struck=time.time())
    with fault.strike(layout):
        settled = time.time() + fault.lasts
        eventually(lambda: time.time() > settled and max(_moves(room)) > settled, 120)
        mended = time.time()
    layout.wait_for_a_standby()
    layout.wait_for_the_service()
    outage.back = time.time()
    outage.on, outage.off = _blocked(room, outage, mended)
    return outage


def _moves(room: Room) -> list[float]:
    """When each move was acknowledged."""
    return [e.started + e.seconds for e in list(room.exchanges) if e.is_move and e.status == 200]


def _blocked(room: Room, outage: Outage, mended: float) -> tuple[float, float]:
    """The time in which players could not move: all of them, or else those whose requests hung."""
    failed = [
        each
        for each in room.exchanges
        if outage.struck - each.seconds < each.started < mended and (each.status or 500) >= 500
    ]
    since, until = _longest_gap(_moves(room), outage)
    if until - since > promises.NOTICED_SECONDS or not failed:
        return since + RETRY_SECONDS, until - RETRY_SECONDS
    return outage.struck + RETRY_SECONDS, max(each.started + each.seconds for each in failed)


def _longest_gap(times: Sequence[float], outage: Outage) -> tuple[float, float]:
    """The start and the end of the longest wait that the fault may have caused."""
    gaps = [
        gap for gap in pairwise(sorted(times)) if gap[1] > outage.struck and gap[0] < outage.back
    ]
    return max(gaps, key=lambda gap: gap[1] - gap[0], default=(0, 0))


def _judge(tables: list[Table], outages: list[Outage], logs: report.Logs) -> Iterator[str]:
    for table in tables:
        game, log = table.view["id"], logs[table.view["id"]]
        wrong = [*promises.moves_are_kept(table.acknowledged, log), *table.surprises]
        wrong += promises.it_ended(log)
        for outage in outages:
            wrong += (f"{outage.name}: {each}" for each in promises.clocks_were_fair(log, outage))
        yield from (f"game {game}: {sentence}" for sentence in wrong[:3])

    events = [event for log in logs.values() for event in log]
    print("\n| fault | tables | play paused | the stillest table | clocks restarted |")
    print("|---|---|---|---|---|")
    for outage, following in zip(outages, [*outages[1:], None], strict=True):
        movers = ([e.at for e in events if e.data.get("by") == by] for by in ("player", "bot"))
        paused = max(_longest_wait(times, outage) for times in movers)
        still = max(_longest_wait([event.at for event in log], outage) for log in logs.values())
        end = following.struck if following else time.time()
        restarts = sum(e.type == "clock_restarted" and outage.struck < e.at < end for e in events)
        print(
            f"| `{outage.name}` | {outage.playing} | {paused:.1f} s | {still:.1f} s | {restarts} |"
        )
        limit = KNOWN[outage.name].longest_pause
        if not outage.playing:
            yield f"{outage.name}: no table was still playing, so it showed nothing"
        if paused >= limit:
            yield f"{outage.name}: play paused for {paused:.1f} s"
        if still > limit + STALL_SECONDS:
            yield f"{outage.name}: a table stood still for {still:.1f} s"


def _longest_wait(times: Sequence[float], outage: Outage) -> float:
    since, until = _longest_gap(times, outage)
    return until - since

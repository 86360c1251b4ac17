"""What a move costs at tables that play as fast as they can, against the same on boardgame.io."""

import shutil
import signal
import subprocess
from functools import partial
from statistics import median

from benchmarks.speed import seating
from benchmarks.speed.meter import Cost, figure, median_ratio, note
from benchmarks.speed.options import KEPT, Options, Skipped
from benchmarks.speed.peer import Peer
from benchmarks.speed.players import Crowd
from benchmarks.speed.seating import MOVES_IN_A_HAND, Kind
from benchmarks.speed.service import Service, release_source


async def _against_the_peer(kind: Kind, options: Options) -> None:
    """In each round, both sides play the first hand at new tables.

    That favours the peer, which rewrites a game's whole log at each move.
    """
    tables, rounds = options.size((20, 5), quick=(2, 1))
    async with Service(options.folder) as service:
        await first_hand(service, kind, tables)  # to warm up
        if options.profile:
            return await _profile(service, options.profile, kind, tables, 2 * rounds)
        async with Peer(options.folder) as peer:
            await peer.play(tables, MOVES_IN_A_HAND)
            costs = []
            for _ in range(rounds):
                note(f"this code:    {(ours := await first_hand(service, kind, tables))}")
                note(f"boardgame.io: {(theirs := await peer.play(tables, MOVES_IN_A_HAND))}")
                costs.append((ours.cpu_ms, theirs.cpu_ms))
    ours_ms, theirs_ms = map(median, zip(*costs, strict=True))
    figure(f"a move at {tables} tables", f"{ours_ms:.2f} CPU-ms; on boardgame.io {theirs_ms:.2f}")
    return median_ratio("against boardgame.io", costs)


duo_tables = partial(_against_the_peer, seating.duo)
tables_of_four = partial(_against_the_peer, seating.four)


async def against_the_release(options: Options) -> None:
    async with (
        Service(options.folder) as ours,
        Service(options.folder, source=release_source()) as release,
    ):
        for what, kind in (("Duo tables", seating.duo), ("tables of four", seating.four)):
            costs = await take_turns([(ours, True), (ours, False), (release, False)], kind, options)
            for place, clients in enumerate(("lean clients", "whole views")):
                median_ratio(f"a move at {what}, {clients}", [(c[place], c[-1]) for c in costs])


async def take_turns(
    sides: list[tuple[Service, bool]], kind: Kind, options: Options
) -> list[list[float]]:
    """Each side's CPU a move, round by round, after one to warm up. True is for lean clients."""
    tables, rounds = options.size((20, 7), quick=(2, 1))
    costs = []
    for _ in range(1 + rounds):
        each = [await first_hand(side, kind, tables, lean=lean) for side, lean in sides]
        note(" against ".join(map(str, each)))
        costs.append([cost.cpu_ms for cost in each])
    return costs[1:]


async def first_hand(
    service: Service, kind: Kind, count: int, hands: int = 1, *, lean: bool = False
) -> Cost:
    tables = await seating.open_tables(service.port, kind, count)
    async with Crowd(service.port, tables, lean=lean) as crowd:
        await service.settle(0.1)
        cost = Cost(service)
        await cost.all_of(crowd.play(hands * MOVES_IN_A_HAND))
    return cost


async def _profile(service: Service, name: str, kind: Kind, tables: int, hands: int) -> None:
    if not shutil.which("py-spy"):
        raise Skipped("--profile needs py-spy on PATH.")
    KEPT.mkdir(parents=True, exist_ok=True)
    stacks = KEPT / f"{name}.stacks"
    record = ["py-spy", "record", "--gil", "--rate=200", "--format=raw"]
    with subprocess.Popen([*record, f"--output={stacks}", f"--pid={service.pids[name]}"]) as spy:
        try:
            note(f"this code: {await first_hand(service, kind, tables, hands, lean=True)}")
        finally:
            spy.send_signal(signal.SIGINT)

"""What a move costs with a webhook whose receiver never answers, against none."""

from statistics import median

from benchmarks.speed import seating
from benchmarks.speed.flat_out import first_hand
from benchmarks.speed.meter import median_ratio, note
from benchmarks.speed.options import Options
from benchmarks.speed.service import Layout, Service
from tests.support.receiver import HANG, Receiver


async def beside_a_hanging_receiver(options: Options) -> None:
    await _compare(options, "full", "on PostgreSQL")
    await _compare(options, "embedded", "embedded")


async def _compare(options: Options, layout: Layout, where: str) -> None:
    """Each new table makes two messages, so attempts hang throughout and a backlog grows."""
    tables, rounds = options.size((6, 5), quick=(2, 1))
    with Receiver(HANG) as receiver:
        async with Service(options.folder, layout) as hung, Service(options.folder, layout) as bare:
            receiver.secret = hung.manage("webhook", "add", receiver.url).strip()
            [_warming, *costs] = [
                [await first_hand(side, seating.duo, tables) for side in (hung, bare)]
                for _ in range(1 + rounds)
            ]
    assert {each.answer for each in receiver.deliveries} == {HANG}, "No attempt hung."
    for name, side in zip(("hanging", "none"), zip(*costs, strict=True), strict=True):
        note(f"{name}: {median(cost.cpu_ms for cost in side):.2f} CPU-ms a move")
    note(f"{len(receiver.deliveries)} attempts hung")
    median_ratio(f"{where}, CPU a move", [(one.cpu_ms, other.cpu_ms) for one, other in costs])
    median_ratio(
        f"{where}, time for the hand", [(one.seconds, other.seconds) for one, other in costs]
    )

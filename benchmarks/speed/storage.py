"""The room that a finished game takes in PostgreSQL, before it is packed and after."""

from dataclasses import replace

from django.db import connection

from benchmarks.speed import seeding
from benchmarks.speed.meter import Cost, figure
from benchmarks.speed.options import Options
from benchmarks.speed.service import Service

_EVERY_TABLE = """SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"""


async def bytes_a_game(options: Options) -> None:
    count, hands = options.size((300, 8), quick=(3, 1))
    async with Service(options.folder, "web alone") as service:
        with seeding.using(service):
            host, rules = seeding.guest(), replace(seeding.ENDLESS.rules, max_hands=hands)
            seeding.play_out(seeding.solo(host, rules=rules))
            service.manage("pack", "--older-than=0")  # so that no table is empty
            empty = _size()
            for _ in range(count):
                seeding.play_out(seeding.solo(host, rules=rules))
            as_rows = (_size() - empty) / count

            async def pack() -> int:
                service.manage("pack", "--older-than=0")
                return count

            await (cost := Cost(service)).all_of(pack())
            packed = (_size() - empty) / count
    figure(f"a game of {hands} hands", f"{as_rows:,.0f} bytes as rows, and {packed:,.0f} packed")
    figure("packing", f"{count / cost.seconds:.1f} games a second, with no play to give way to")


def _size() -> int:
    """Without the dead rows' room, which PostgreSQL would use again."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM FULL")
        cursor.execute(_EVERY_TABLE)
        return int(cursor.fetchone()[0])

"""All that a solo player downloads in a game, headers included."""

import asyncio
from contextlib import closing

import orjson

from benchmarks.speed import seating
from benchmarks.speed.meter import figure
from benchmarks.speed.options import Options
from benchmarks.speed.players import applied
from benchmarks.speed.service import Service, release_source
from benchmarks.speed.wire import Wire
from tests.support.play import is_over, my_turn, plain_move


async def bytes_a_move(options: Options) -> None:
    hands = options.size(8, quick=1)
    async with (
        Service(options.folder, "embedded") as ours,
        Service(options.folder, "embedded", release_source()) as theirs,
    ):
        pace = options.size("fast", quick="instant")
        sides = {"lean": ours, "whole views": ours, "the release": theirs}
        sizes = await asyncio.gather(
            *(_play(sides[name].port, name == "lean", hands, pace) for name in sides)
        )
    for name, size in zip(sides, sizes, strict=True):
        figure(name, f"{size:,.0f} bytes a move, {size / sizes[-1]:.2f} x the release")


async def _play(port: int, lean: bool, hands: int, pace: str) -> float:
    """The bots pause, so that each move has a view of its own, as it has for a person."""
    with closing(Wire(port)) as wire, closing(Wire(port)) as stream:
        wire.token = stream.token = (await seating.guest(wire))["token"]
        rules = {"max_hands": hands, "target_score": 10_000}
        view = await wire.post("/games", bot_level="casual", pace=pace, rules=rules)
        game, heard = f"/games/{view['id']}", asyncio.Queue[tuple[bytes, bytes]]()
        wire.headers, turn = "Prefer: return=minimal\r\n" * lean, 0
        await stream.follow(
            f"{game}/stream{'?views=changes' * lean}", lambda *message: heard.put_nowait(message)
        )
        while not is_over(view):
            name, data = await heard.get()
            if name in (b"view", b"changes"):
                view = applied(view, orjson.loads(data))
                if my_turn(view) and view["turn"]["number"] > turn:
                    turn, (route, body) = view["turn"]["number"], plain_move(view)
                    await asyncio.sleep(0.1)
                    if route == "bids":
                        await wire.call("POST", f"{game}/look")
                    await wire.call("POST", f"{game}/{route}", body)
        return (wire.bytes_read + stream.bytes_read) / (
            len(view["scoresheet"]) * seating.MOVES_IN_A_HAND
        )

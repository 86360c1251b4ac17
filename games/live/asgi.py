"""Hold a stream's response open after Django has finished with its request.

Django checks the host, CORS and the token and writes the first batch, as for any route. Then its
thread and database connection are free, and the stream costs only a socket and a feed.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from typing import Any

from games.live.feed import Feed
from games.live.hub import hub

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

#: A reader who takes nothing for this long is dropped. They can resume.
STALLED_SECONDS = 30
_FEED = "spades.feed"


def keep_open(environ: Mapping[str, Any], feed: Feed) -> None:
    """Called by a view. Under plain WSGI the response just ends, and the client reconnects."""
    if "asgi.scope" in environ and environ["REQUEST_METHOD"] == "GET" and not feed.closed:
        environ["asgi.scope"][_FEED] = feed
        hub.count(feed.player_id, +1)


async def with_streams(
    answer: Callable[[Send], Awaitable[None]], scope: Scope, receive: Receive, send: Send
) -> None:
    streaming = False

    async def send_without_ending(message: Message) -> None:
        nonlocal streaming
        if message["type"] == "http.response.start":
            streaming = _FEED in scope and message["status"] == 200
            if message["status"] == 503:  # perhaps for want of sockets, so this one is given back
                message["headers"].append((b"connection", b"close"))
            await send(message)
        elif not streaming:
            await send(message)
        elif message.get("body"):
            await send({**message, "more_body": True})

    try:
        await answer(send_without_ending)
        if streaming:
            await _stream(scope[_FEED], receive, send)
    finally:
        if _FEED in scope:
            hub.count(scope[_FEED].player_id, -1)


async def _stream(feed: Feed, receive: Receive, send: Send) -> None:
    async def send_batch(batch: bytes, more: bool = True) -> None:
        async with asyncio.timeout(STALLED_SECONDS):
            await send({"type": "http.response.body", "body": batch, "more_body": more})

    async def serve() -> None:
        try:
            await hub.serve(feed, send_batch)
            await send_batch(b"", more=False)
        except TimeoutError:
            return  # the server closes a response that was left unfinished

    async def hang_up() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    tasks = [asyncio.create_task(serve()), asyncio.create_task(hang_up())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()

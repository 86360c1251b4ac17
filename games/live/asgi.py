"""Hold a stream's response open after Django has finished with its request.

Django checks the host, CORS and the token and writes the first batch, as for any route. Then its
thread and database connection are free, and the stream costs only a socket and a feed.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from contextlib import suppress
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
        hub.count(feed.reader.id, +1)


async def with_streams(
    answer: Callable[[Send], Awaitable[None]], scope: Scope, receive: Receive, send: Send
) -> None:
    response = _Response(scope, send)
    try:
        await answer(response.relay)
        if response.is_stream:
            await response.hold(scope[_FEED], receive)
    finally:
        if _FEED in scope:
            hub.count(scope[_FEED].reader.id, -1)


class _Response:
    def __init__(self, scope: Scope, send: Send) -> None:
        self._scope, self._send = scope, send
        self.is_stream = False
        self._writing_since: float | None = None

    async def relay(self, message: Message) -> None:
        """Pass on Django's answer, without ending it if it is a stream."""
        if message["type"] == "http.response.start":
            self.is_stream = _FEED in self._scope and message["status"] == 200
            if message["status"] == 503:  # perhaps for want of sockets, so this one is given back
                message["headers"].append((b"connection", b"close"))
            await self._send(message)
        elif not self.is_stream:
            await self._send(message)
        elif message.get("body"):
            await self._send({**message, "more_body": True})

    async def hold(self, feed: Feed, receive: Receive) -> None:
        """Wait until the hub ends the response, or the reader hangs up or stalls."""
        hub.add(feed, self)
        try:
            # The server closes a response that was left unfinished.
            while (patience := self._patience()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience):
                        if (await receive())["type"] == "http.disconnect":
                            return
        finally:
            hub.remove(feed)

    async def write(self, batch: bytes, more: bool = True) -> None:
        self._writing_since = time.monotonic()  # cheaper than a timer for each write
        await self._send({"type": "http.response.body", "body": batch, "more_body": more})
        self._writing_since = None

    def _patience(self) -> float:
        since = self._writing_since
        return STALLED_SECONDS - (0 if since is None else time.monotonic() - since)

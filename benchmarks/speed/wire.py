"""A very light HTTP client: the load shares its cores with the service that it measures."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

import httptools
import orjson

Json = dict[str, Any]


class Wire(asyncio.Protocol):
    """One keep-alive connection, signed in as one player."""

    transport: asyncio.Transport
    _answer: asyncio.Future[bytes]

    def __init__(self, token: str) -> None:
        self._head = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
        self._parser = httptools.HttpResponseParser(cast(Any, self))
        self._body = b""
        self._heard: Callable[[str, bytes], None] | None = None

    @classmethod
    async def open(cls, port: int, token: str) -> "Wire":
        loop = asyncio.get_running_loop()
        return (await loop.create_connection(lambda: cls(token), "127.0.0.1", port))[1]

    async def call(self, method: str, path: str, body: Json | None = None) -> bytes:
        """The body of an answer that must be a success."""
        data = orjson.dumps(body) if body else b""
        head = f"{method} /api/v1{path} {self._head}Content-Length: {len(data)}\r\n\r\n"
        self._answer = asyncio.get_running_loop().create_future()
        self.transport.write(head.encode() + data)
        async with asyncio.timeout(60):
            answer = await self._answer
        if self._parser.get_status_code() >= 300:
            raise RuntimeError(f"{method} {path}: {answer!r}")
        return answer

    async def follow(self, path: str, heard: Callable[[str, bytes], None]) -> None:
        """Open a stream, and pass on each message's name ("" for a log event) and data."""
        self._heard = heard
        await self.call("GET", path)

    def close(self) -> None:
        self.transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, chunk: bytes) -> None:
        self._body += chunk
        if self._heard and self._parser.get_status_code() == 200:
            *messages, self._body = self._body.split(b"\n\n")
            for message in messages:
                first, _, data = message.partition(b"\ndata: ")
                self._heard(first[7:].decode() if first.startswith(b"event") else "", data)
            if not self._answer.done():
                self._answer.set_result(b"")

    def on_message_complete(self) -> None:
        body, self._body = self._body, b""
        if not self._answer.done():
            self._answer.set_result(body)

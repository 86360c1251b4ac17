"""A very light HTTP client: the load shares its cores with the service that it measures."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

import httptools
import orjson

Json = dict[str, Any]
PATIENCE_SECONDS = 90


class Refused(Exception):
    def __init__(self, request: str, status: int, body: bytes) -> None:
        super().__init__(f"{request}: {status} {body.decode()}")
        self.status = status


class Wire(asyncio.Protocol):
    """One keep-alive connection, opened when it is needed. `token` may change between requests."""

    _answer: asyncio.Future[bytes]

    def __init__(self, port: int, token: str = "") -> None:
        self.port, self.token = port, token
        #: More header lines for each request.
        self.headers = ""
        self.bytes_read = self.retry_after = 0
        self._transport: asyncio.Transport | None = None
        self._heard: Callable[[bytes, bytes], None] | None = None

    @property
    def is_open(self) -> bool:
        return self._transport is not None

    async def call(self, method: str, path: str, body: Json | None = None) -> bytes:
        """The body of an answer that must be a success."""
        data = orjson.dumps(body) if body else b""
        sign_in = f"Authorization: Bearer {self.token}\r\n" if self.token else ""
        head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n{sign_in}{self.headers}"
        request = f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data
        async with asyncio.timeout(PATIENCE_SECONDS):
            try:
                answer = await self._send(request)
            except ConnectionResetError:  # the server closed an idle connection just then
                answer = await self._send(request)
        if (status := self._parser.get_status_code()) >= 300:
            raise Refused(f"{method} {path}", status, answer)
        return answer

    async def post(self, path: str, **body: Any) -> Json:
        return orjson.loads(await self.call("POST", path, body))

    async def follow(self, path: str, heard: Callable[[bytes, bytes], None]) -> None:
        """Open a stream, and pass on each message's name (empty for a log event) and data."""
        self._heard = heard
        await self.call("GET", path)

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    async def _send(self, request: bytes) -> bytes:
        loop = asyncio.get_running_loop()
        self._answer = loop.create_future()
        if self._transport is None:
            await loop.create_connection(lambda: self, "127.0.0.1", self.port)
        if self._transport:
            self._transport.write(request)
        return await self._answer

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._parser = httptools.HttpResponseParser(cast(Any, self))
        self._body = b""

    def connection_lost(self, error: Exception | None) -> None:
        self._transport = None
        if not self._answer.done():
            self._answer.set_exception(ConnectionResetError("The server closed the connection."))

    def data_received(self, data: bytes) -> None:
        self.bytes_read += len(data)
        self._parser.feed_data(data)

    def on_header(self, name: bytes, value: bytes) -> None:
        if name == b"retry-after":
            self.retry_after = int(value)

    def on_body(self, chunk: bytes) -> None:
        self._body += chunk
        if self._heard and self._parser.get_status_code() == 200:
            *messages, self._body = self._body.split(b"\n\n")
            for message in messages:
                first, _, data = message.partition(b"\ndata: ")
                self._heard(first[7:] if first.startswith(b"event") else b"", data)
            if not self._answer.done():
                self._answer.set_result(b"")

    def on_message_complete(self) -> None:
        body, self._body = self._body, b""
        if not self._answer.done():
            self._answer.set_result(body)

"""uvicorn as every process runs it. Left to itself, it reads headers of any size."""

from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from common.problems import Problem
from spades_api.http.errors import problem_response

#: For a request's line, headers and trailers together.
MAX_HEADER_BYTES = 32 * 1024
MAX_HEADERS = 100
#: Closing on unread bytes resets the connection, and the client might never see the answer.
LINGER_SECONDS = 2


def config(application: Any, **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        application,
        http=Protocol,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # it would print stream tickets
        proxy_headers=False,  # see SPADES_PROXY_COUNT
        server_header=False,
        **more,
    )


class Protocol(HttpToolsProtocol):
    _bytes = _count = 0
    #: The parser keeps an unfinished header to itself, so what it is fed is counted as well.
    _fed = 0
    _in_body = _too_large = False

    def data_received(self, data: bytes) -> None:
        if self._too_large:
            return
        self._fed += len(data)
        super().data_received(data)
        if self._fed > MAX_HEADER_BYTES and not self.transport.is_closing():
            self._refuse()

    def on_url(self, url: bytes) -> None:
        if self._has_room_for(len(url)):
            super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._count += 1
        # A trailer is dropped, or it would pass for a header that the proxy had checked.
        if self._has_room_for(len(name) + len(value) + len(": \r\n")) and not self._in_body:
            super().on_header(name, value)

    def on_message_begin(self) -> None:
        self._bytes, self._count, self._in_body = 0, 0, False
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if not self._too_large:
            self._fed, self._in_body = 0, True
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._too_large:
            self._fed = 0
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._too_large:
            self._fed, self._in_body = 0, False
            super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        if not self._too_large:
            super().send_400_response(msg)

    def _has_room_for(self, size: int) -> bool:
        self._bytes += size
        if self._bytes > MAX_HEADER_BYTES or self._count > MAX_HEADERS:
            self._refuse()
        return not self._too_large

    def _refuse(self) -> None:
        if self._too_large:
            return
        self._too_large, cycle = True, self.cycle
        if self._in_body:
            its_turn = not (cycle.response_started or self.pipeline)
        else:
            its_turn = cycle is None or cycle.response_complete
        if not its_turn:
            self.transport.close()
            return
        if self._in_body:
            cycle.disconnected = True
            cycle.message_event.set()
        self.transport.write(_refusal())
        self.transport.write_eof()
        self.flow.resume_reading()
        self.loop.call_later(LINGER_SECONDS, self.transport.close)


def _refusal() -> bytes:
    detail = (
        f"A request may have {MAX_HEADERS} headers at most, and they may take "
        f"{MAX_HEADER_BYTES // 1024} KiB with its URL."
    )
    response = problem_response(Problem("headers_too_large", detail))
    response["Content-Length"] = len(response.content)
    response["Connection"] = "close"
    status = f"HTTP/1.1 {response.status_code} {response.reason_phrase}\r\n"
    return status.encode() + response.serialize()

"""Answer an ASGI request with Django's WSGI handler, in one trip to a thread.

a2wsgi's own middleware crosses to the event loop for the body, the status and each chunk, which was
a fifth of a move's CPU. Here the body has been read, and every answer is small enough to buffer.
"""

from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.core.cache import close_caches
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection, reset_queries

from games.live.asgi import Message

#: The start of a response, and its body.
Answer = tuple[Message, bytes]

_handler: Any = WSGIHandler()
# The middleware does this once a request, with `refresh_connection`.
for _signal in (request_started, request_finished):
    _signal.disconnect(close_old_connections)
# No queries are kept outside DEBUG, and no cache is used.
request_started.disconnect(reset_queries)
request_finished.disconnect(close_caches)


def handle(scope: Any, body: bytes, disconnect: bool = False) -> Answer:
    """`disconnect` is for threads that are mostly idle, and should not each keep a connection."""
    start: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        start["status"] = int(status[:3])
        start["headers"] = [
            (name.lower().encode("latin1"), value.strip().encode("latin1"))
            for name, value in headers
        ]

    stream: Any = BytesIO(body)
    response = _handler(build_environ(scope, stream), start_response)
    try:
        return start, b"".join(response)
    finally:
        response.close()
        if disconnect:
            connection.close()

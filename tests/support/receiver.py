"""A webhook's receiver on loopback, which checks signatures as a studio's backend would."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook, WebhookVerificationError

#: Besides a status: say nothing, send an answer that never ends, or close the connection.
HANG, TRICKLE, HANG_UP = "hang", "trickle", "hang up"


class Delivery(NamedTuple):
    path: str
    headers: dict[str, str]
    #: None if the signature was wrong.
    message: dict | None
    answer: int | str

    @property
    def id(self):
        return self.headers["webhook-id"]


class Receiver(ThreadingHTTPServer):
    """Give it its `secret`. `answer` is what it does with a request, or a function of its id."""

    request_queue_size = 128

    def __init__(self, answer=204, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/hook"
        self.answer, self.secret = answer, None
        #: Sent with every answer that has a status.
        self.answer_headers = {"Location": "/elsewhere"}
        self.deliveries = []
        #: Ends the answers that hang or trickle.
        self.released = threading.Event()

    def accepted(self, kind):
        """The `data` of each message of this type that got a 2xx."""
        taken = [each.message for each in self.deliveries if each.answer in range(200, 300)]
        return [message["data"] for message in taken if message["type"] == kind]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, length = self.server, int(self.headers["content-length"])
        headers = {name.lower(): value for name, value in self.headers.items()}
        if len(body := self.rfile.read(length)) < length:
            return  # its sender was killed
        try:
            message = Webhook(receiver.secret).verify(body, headers)
            answer = receiver.answer
            answer = answer(headers["webhook-id"]) if callable(answer) else answer
        except WebhookVerificationError:
            message, answer = None, 401
        receiver.deliveries.append(Delivery(self.path, headers, message, answer))
        with suppress(OSError):
            self._give(answer)

    def _give(self, answer):
        if answer == HANG:
            self.server.released.wait()
        elif answer == TRICKLE:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not self.server.released.wait(0.02):
                self.wfile.write(b"z")
        elif answer != HANG_UP:
            self.send_response_only(answer)
            for name, value in self.server.answer_headers.items():
                self.send_header(name, value)
            self.end_headers()

    def log_message(self, *words):
        pass

"""A bad network, in front of a test's own server."""

import socket
import threading
from contextlib import contextmanager, suppress
from itertools import count
from selectors import EVENT_READ, DefaultSelector
from socketserver import BaseRequestHandler, ThreadingTCPServer


@contextmanager
def unreliable(port, *, lose_every, cut_after):
    """A proxy's URL, and the faults that it has caused so far.

    It loses the answer on every `lose_every`th connection, once the server has acted on the
    request, and cuts each of the others after `cut_after` bytes.
    """
    numbers, faults = count(1), []

    class Relay(BaseRequestHandler):
        def handle(self):
            allowed = cut_after if next(numbers) % lose_every else 0
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
                if _relay(self.request, server, allowed):
                    faults.append("cut" if allowed else "lost")

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}", faults
        finally:
            proxy.shutdown()


def _relay(client, server, allowed):
    """Pass bytes both ways. True if the server sent more than was allowed through."""
    with DefaultSelector() as selector:
        selector.register(client, EVENT_READ, server)
        selector.register(server, EVENT_READ, client)
        while True:
            for ready, _ in selector.select():
                if not (data := ready.fileobj.recv(65536)):
                    return False
                if ready.fileobj is server:
                    if len(data) > allowed:
                        client.sendall(data[:allowed])
                        return True
                    allowed -= len(data)
                ready.data.sendall(data)

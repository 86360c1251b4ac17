"""Loopback ports that stay free until the server that a test starts has taken them."""

import atexit
import socket

# Linux and macOS give ports from 32768 up to outgoing connections, and to whoever binds port 0.
PORTS = range(20_000, 32_768)


def spare_port():
    """A free TCP port that no other caller, in any process, gets while this process lives.

    The claim on it is the UDP port of the same number, which leaves the TCP one to the server.
    """
    for port in PORTS:
        claim = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            atexit.register(claim.close)
            return port
    raise OSError(f"Every port from {PORTS[0]} to {PORTS[-1]} is taken.")

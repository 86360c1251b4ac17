"""Test processes run side by side, and must never be given each other's ports."""

import socket
import subprocess
import sys

from tests.support.ports import PORTS, spare_port
from tests.support.server import ROOT


def test_a_port_that_is_not_listened_on_yet_goes_to_nobody_else():
    ours = {spare_port() for _ in range(3)}
    ask = "from tests.support.ports import spare_port; print(*(spare_port() for _ in range(3)))"
    answer = subprocess.check_output([sys.executable, "-c", ask], cwd=ROOT)
    assert len(ours | set(map(int, answer.split()))) == 6


def test_the_system_picks_its_own_ports_elsewhere():
    for _ in range(50):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            assert listener.getsockname()[1] not in PORTS

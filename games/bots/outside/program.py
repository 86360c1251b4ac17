"""A running program that answers each line with a line, in time or not at all."""

import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from selectors import EVENT_READ, DefaultSelector
from subprocess import PIPE, Popen
from time import monotonic

LONGEST_ANSWER = 2**20


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        # In its own session, so that whatever it starts ends with it.
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0, start_new_session=True)
        assert self._process.stdin
        assert self._process.stdout
        self._in, self._out = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._in, False)  # one that never reads must not hold us up
        self._unread = b""

    def send(self, line: bytes) -> None:
        """Raises OSError if it has gone, or has stopped reading."""
        self._unread = b""
        if os.write(self._in, line + b"\n") <= len(line):
            raise OSError("it has stopped reading")

    def receive(self, deadline: float) -> bytes | None:
        """Its next line, or None if that is not whole by `deadline`. Raises OSError as `send`."""
        with DefaultSelector() as selector:
            selector.register(self._out, EVENT_READ)
            while b"\n" not in self._unread:
                if not selector.select(max(0, deadline - monotonic())):
                    return None
                if not (more := os.read(self._out, LONGEST_ANSWER)):
                    raise OSError("it ended without an answer")
                self._unread += more
                if len(self._unread) > LONGEST_ANSWER:
                    raise OSError(f"its answer is over {LONGEST_ANSWER:,} bytes")
        return self._unread.partition(b"\n")[0]

    def kill(self) -> None:
        with self._process, suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

"""The process's limit on open files. Each connection takes one, and past it all are dropped."""

import logging
import os
import sys
from contextlib import suppress

from common.problems import Problem

logger = logging.getLogger(__name__)

#: Streams leave this share of the limit to requests, probes and the stores.
RESERVE = 0.2
#: With fewer than this left, the process is as good as out of them.
LAST_FEW = 16

if sys.platform == "win32":

    def limit() -> int:
        return sys.maxsize

    def raise_limit() -> None:
        """Windows has no such limit on sockets."""

else:
    import resource

    def limit() -> int:
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0]

    def raise_limit() -> None:
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        # macOS calls its hard limit infinite, and may refuse anything over 10,240.
        for wanted in (10_240, 65_536, hard):
            if wanted > limit():
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def check_room_for_stream(open_streams: int) -> None:
    if open_streams >= limit() * (1 - RESERVE) or used_up():
        logger.warning(
            "A stream was refused: %d are open, and the limit on open files (ulimit -Hn) is %d",
            open_streams,
            limit(),
        )
        raise Problem(
            "unavailable", "The server has no room for another stream.", "busy", retry_after=5
        )


def used_up() -> bool:
    """A new file gets the lowest free number, so every number below it is in use."""
    try:
        number = os.open(os.devnull, os.O_RDONLY)
    except OSError:
        return True
    os.close(number)
    return number >= limit() - LAST_FEW

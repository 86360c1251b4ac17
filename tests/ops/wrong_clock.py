"""The service's settings, on a host whose clock is out by the seconds in WRONG_CLOCK_FILE.

The file is read at every look, so a test can step the clock of a running process.
"""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

from django.utils import timezone

_file, _true_time = Path(os.environ["WRONG_CLOCK_FILE"]), time.time


def now():
    return datetime.fromtimestamp(time.time(), UTC)


time.time = lambda: _true_time() + float(_file.read_text())
now.__module__ = timezone.__name__
timezone.now = now

from spades_api.settings import *  # noqa: E402, F403

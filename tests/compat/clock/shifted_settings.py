"""The service's settings, with its clock moved by COMPAT_CLOCK_SHIFT seconds.

Frozen invites and deadlines ran out long ago, so their server has to live in their time. This
file is alone in its folder so that any checkout can be given it through PYTHONPATH.
"""

import os
from datetime import timedelta

from django.utils import timezone

from spades_api.settings import *  # noqa: F403

_unshifted = timezone.now  # the settings may have replaced Django's
_shift = timedelta(seconds=float(os.environ["COMPAT_CLOCK_SHIFT"]))


def now():
    return _unshifted() + _shift


# Migrations name a field's default by its module, and must go on finding Django's.
now.__module__ = timezone.__name__
timezone.now = now

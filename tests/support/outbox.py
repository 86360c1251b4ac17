"""Running the outbox in a test's own process, where no job runs by itself."""

from concurrent.futures import wait


def send_due(outbox=None):
    """Make every attempt that is due, and record it."""
    # Imported here, so that this file serves before Django is set up.
    from common.jobs.outbox import Outbox

    outbox = outbox or Outbox()
    outbox.do_round()
    while outbox.in_hand:
        wait_for_attempts(outbox)
        outbox.do_round()


def wait_for_attempts(outbox):
    assert not wait([parcel.attempt for parcel in outbox.in_hand.values()], 60).not_done

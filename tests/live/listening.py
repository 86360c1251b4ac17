"""Picking messages out of a stream."""

import time
from uuid import UUID

from clubs.accounts.accounts import digest_of
from games.live.feed import Reader

#: For hangs, not speed.
PATIENCE = 60


def patiently(messages):
    """The messages, but a stream that only beats for ever fails the test."""
    give_up = time.monotonic() + PATIENCE
    for message in messages:
        assert time.monotonic() < give_up, "The stream went on and on."
        yield message


def up_to(messages, name, **data):
    """Every message up to the first with this name and these fields, less other heartbeats."""
    seen = []
    for message in patiently(messages):
        if message.name == name and data.items() <= message.data.items():
            return [*seen, message]
        if message.name != "heartbeat":
            seen.append(message)
    raise AssertionError(f"The stream closed after {seen}.")


def the_rest(messages):
    """All but the heartbeats, until the server closes the stream."""
    return [message for message in patiently(messages) if message.name != "heartbeat"]


def events_in(messages):
    return [message.data for message in messages if message.name is None]


def reader_of(player):
    return Reader(UUID(player.id), digest_of(player.token))

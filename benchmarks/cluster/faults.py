"""The faults. Each is a context: inside it the fault is on, and after it the hosts are whole."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

import httpx

from benchmarks.cluster.layout import Layout
from tests.support.server import ROOT

FAILOVER_SECONDS = 30
UPGRADE_SECONDS = 10
#: For the other host to carry on alone.
CUT_OFF_SECONDS = 10


class Fault(NamedTuple):
    strike: Callable[[Layout], AbstractContextManager[None]]
    #: Play must pause for less than this.
    longest_pause: float
    #: It stays on for at least this long, and until play has resumed.
    lasts: float = 0


@contextmanager
def _upgrade(layout: Layout) -> Iterator[None]:
    layout.stop_service()
    layout.start_service(ROOT)
    yield


@contextmanager
def _cut_off_an_app(layout: Layout) -> Iterator[None]:
    """The first, whose sweeper started first and so most likely leads."""
    layout.apps[0].unplug()
    yield
    layout.apps[0].plug_in()


@contextmanager
def _kill_the_primary(layout: Layout) -> Iterator[None]:
    (primary := layout.primary()).lose_power()
    yield
    primary.plug_in()
    layout.start_database(primary)


@contextmanager
def _cut_off_the_primary(layout: Layout) -> Iterator[None]:
    (primary := layout.primary()).unplug()
    yield
    primary.plug_in()


@contextmanager
def _split_the_brain(layout: Layout) -> Iterator[None]:
    """The service still reaches a primary that has lost its standby and etcd."""
    primary = layout.primary()
    peers = [host for host in (*layout.databases, layout.redis) if host is not primary]
    primary.drop_packets_to(peers, drop=True)
    yield
    primary.drop_packets_to(peers, drop=False)


@contextmanager
def _split_without_waiting(layout: Layout) -> Iterator[None]:
    """The same, but commits do not wait for the standby, so those of the last seconds are lost."""
    primary = layout.primary()
    httpx.patch(
        f"http://{primary.address}:8008/config",
        json={"postgresql": {"parameters": {"synchronous_commit": "local"}}},
        auth=("patroni", primary.env["ADMIN_PASSWORD"]),
        trust_env=False,
    ).raise_for_status()
    time.sleep(5)  # for Patroni to apply it
    with _split_the_brain(layout):
        yield


FAULTS = {
    "upgrade": Fault(_upgrade, UPGRADE_SECONDS),
    "cut-off-app": Fault(_cut_off_an_app, CUT_OFF_SECONDS, lasts=20),
    "kill-primary": Fault(_kill_the_primary, FAILOVER_SECONDS, lasts=FAILOVER_SECONDS),
    "cut-off-primary": Fault(_cut_off_the_primary, FAILOVER_SECONDS, lasts=FAILOVER_SECONDS),
    "split-brain": Fault(_split_the_brain, FAILOVER_SECONDS, lasts=FAILOVER_SECONDS),
}
#: No service could survive this. It is there to show that the run notices.
PLANTED = {"lose-commits": Fault(_split_without_waiting, FAILOVER_SECONDS, FAILOVER_SECONDS)}
KNOWN = FAULTS | PLANTED

"""A real Prometheus with the shipped rules, with each period shortened to suit short faults."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import httpx
import yaml

from benchmarks.chaos.promises import Outage
from tests.ops.scraping import TOKEN
from tests.support.cluster import Cluster
from tests.support.ports import spare_port
from tests.support.server import ROOT, Process

#: A scrape every 15 seconds becomes one a second, and "for: 30s" two seconds.
FASTER = 15
#: An alert may take this long after its fault to start firing.
LAG_SECONDS = 3

#: The times at which each alert was firing.
Fired = Mapping[str, Sequence[float]]


class Prometheus(Process):
    def __init__(self, folder: Path, cluster: Cluster) -> None:
        self._address = f"127.0.0.1:{spare_port()}"
        targets = [f"127.0.0.1:{part.port}" for part in cluster.parts]
        job = {"authorization": {"credentials": TOKEN}, "static_configs": [{"targets": targets}]}
        settings = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": ["alerts.yml"],
            "scrape_configs": [{"job_name": "spades", **job}],
        }
        (folder / "prometheus.yml").write_text(yaml.safe_dump(settings))
        (folder / "alerts.yml").write_text(hurried((ROOT / "deploy" / "alerts.yml").read_text()))
        options = [f"--web.listen-address={self._address}", "--storage.tsdb.path=prometheus"]
        command = ["prometheus", "--config.file=prometheus.yml", *options]
        super().__init__(command, folder / "prometheus.log")

    def ready(self) -> bool:
        """Once it has scraped every part, and so stopped saying that they are missing."""
        with suppress(httpx.HTTPError):
            return bool(self._ask("absent(ALERTS) and on() count(spades_ready)"))
        return False

    def fired(self) -> Fired:
        times = defaultdict(list)
        for series in self._ask('ALERTS{alertstate="firing"}[1d]'):
            times[series["metric"]["alertname"]] += [at for at, _ in series["values"]]
        return times

    def _ask(self, query: str) -> list[dict]:
        url = f"http://{self._address}/api/v1/query"
        answer = httpx.get(url, params={"query": query}, trust_env=False).raise_for_status()
        return answer.json()["data"]["result"]


def hurried(rules: str) -> str:
    def shorter(period: re.Match[str]) -> str:
        return f"{period[1]}{int(period[2]) * {'s': 1, 'm': 60}[period[3]] // FASTER}s"

    return re.sub(r"(for: |\[)(\d+)([sm])\b", shorter, rules)


def firing(fired: Fired, start: float, end: float) -> list[str]:
    return sorted(name for name, times in fired.items() if any(start <= at < end for at in times))


def alerts_were_right(
    fired: Fired, began: float, outages: Sequence[Outage], expected: Mapping[str, str]
) -> Iterator[str]:
    """`expected` has the alert of each fault that should fire one."""
    first_fault = next((each.struck for each in outages if each.name != "quiet"), float("inf"))
    for name in firing(fired, began, first_fault):
        yield f"{name} fired with nothing wrong"
    for outage in outages:
        heard = firing(fired, outage.struck, outage.back + LAG_SECONDS)
        if (name := expected.get(outage.name)) and name not in heard:
            yield f"{outage.name}: {name} did not fire"

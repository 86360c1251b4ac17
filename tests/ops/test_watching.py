"""The alerts and the dashboard in deploy/."""

import json
import re
import shutil
import subprocess

import pytest
import yaml

from benchmarks.chaos.alerts import alerts_were_right, hurried
from benchmarks.chaos.faults import ALERTS, FAULTS
from benchmarks.chaos.promises import Outage
from tests.ops.scraping import TOKEN, scrape
from tests.support.play import eventually
from tests.support.server import ROOT, RedisServer, Server

pytestmark = pytest.mark.once

DEPLOY = ROOT / "deploy"
RULES = yaml.safe_load((DEPLOY / "alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]

needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool")


def promtool(*words):
    done = subprocess.run(["promtool", *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@needs_promtool
def test_each_alert_is_silent_and_then_fires():
    promtool("test", "rules", DEPLOY / "alerts.test.yml")

    tested = re.findall(r'alertname="(\w+)"', (DEPLOY / "alerts.test.yml").read_text())
    assert sorted(tested) == sorted(rule["alert"] for rule in RULES)


def test_each_alert_says_what_to_do():
    for rule in RULES:
        assert rule["labels"]["severity"] in ("page", "ticket")
        assert rule["annotations"].keys() == {"summary", "action"}


@needs_promtool
def test_prometheus_understands_every_query_of_the_dashboard(tmp_path):
    rules = [
        {"record": f"query_{number}", "expr": query.replace("$__rate_interval", "1m")}
        for number, query in enumerate(QUERIES)
    ]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "a", "rules": rules}]}))

    promtool("check", "rules", tmp_path / "rules.yml")


@pytest.mark.slow
def test_every_metric_that_is_named_is_served_and_documented(tmp_path):
    queries = " ".join([*QUERIES, *(rule["expr"] for rule in RULES)])
    named = set(re.findall(r"\b(?:spades|process)_\w+", queries))
    with (
        RedisServer(tmp_path) as own,
        Server(tmp_path, REDIS_URL=own.url, SPADES_METRICS_TOKEN=TOKEN) as server,
    ):
        eventually(lambda: scrape(server.nobody.http)("spades_ready") == 3)
        served = scrape(server.nobody.http)

    assert len(named) > 15
    manual = (ROOT / "docs" / "operations.md").read_text()
    for name in named:
        assert served(name) is not None
        assert f"`{re.sub('_(bucket|count)$', '', name)}`" in manual


def test_the_chaos_run_expects_a_real_alert_of_every_fault_but_one():
    assert FAULTS.keys() - ALERTS.keys() == {"flush-redis"}
    assert set(ALERTS.values()) <= {rule["alert"] for rule in RULES}
    assert hurried("rate(a[5m]) > 5\nfor: 30s") == "rate(a[20s]) > 5\nfor: 2s"


@pytest.mark.parametrize(
    ("fired", "right"),
    [
        ({"Down": [12, 13]}, True),
        ({}, False),
        ({"Down": [40]}, False),
        ({"Down": [12], "Late": [5]}, False),
    ],
)
def test_the_chaos_run_notices_a_silent_alert_and_a_false_one(fired, right):
    outages = [Outage("stop", None, struck=10, back=20)]

    assert (not list(alerts_were_right(fired, 0, outages, {"stop": "Down"}))) == right

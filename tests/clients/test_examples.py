"""The clients in examples/: generated, type-checked, and run over a bad network and a restore."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.live.unreliable import unreliable
from tests.support.restoring import plays_through_a_restore
from tests.support.server import ROOT, Server, clean_environment

HERE = Path(__file__).parent
TOOLS = Path(sys.prefix) / "generators"
NODE_MODULES, PYTHON = TOOLS / "node_modules", TOOLS / "bin" / "python"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.once,
    pytest.mark.skipif(not (TOOLS / "installed").exists(), reason="Needs `make generators`."),
]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    program = [sys.executable, HERE / "quick_queue.py"]
    with Server(tmp_path_factory.mktemp("service"), program, SPADES_QUEUE_SECONDS=1) as running:
        yield running


def environment(folder):
    return clean_environment(
        PATH=os.pathsep.join(map(str, (NODE_MODULES / ".bin", PYTHON.parent, os.environ["PATH"]))),
        PYTHONPATH=folder / "spades-api-client",
        PYTHONUNBUFFERED=1,
        NO_PROXY="127.0.0.1",
        NO_COLOR=1,
        REDOCLY_TELEMETRY="off",
        REDOCLY_SUPPRESS_UPDATE_NOTICE="true",
    )


def run(folder, *command):
    env = environment(folder)
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def plays_a_whole_game(service, folder, *command):
    with unreliable(service.port, lose_every=5, cut_after=50_000) as (url, faults):
        output = plays_through_a_restore(
            service, [*command, url], cwd=folder, env=environment(folder)
        )

    assert re.search(r"^\d+ card_played south \w\w$", output, re.M)
    assert re.search(r"finished - winner: (north_south|east_west)\n$", output)
    assert re.search(r"^Reconnecting after event [1-9]", output, re.M)
    assert "cut" in faults


def test_typescript(service, tmp_path):
    for file in ("package.json", "tsconfig.json", "play.ts"):
        shutil.copy(ROOT / "examples/typescript" / file, tmp_path)
    shutil.copy(HERE / "promised.ts", tmp_path)
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)

    run(tmp_path, "openapi-typescript", f"{service.url}/api/schema", "-o", "schema.ts")
    run(tmp_path, "tsc")

    plays_a_whole_game(service, tmp_path, "node", "dist/play.js")


def test_python(service, tmp_path):
    programs = [ROOT / "examples/python/play.py", HERE / "promised.py"]
    source = ["--url", f"{service.url}/api/schema"]

    run(tmp_path, "openapi-python-client", "generate", *source, "--fail-on-warning")
    run(
        tmp_path, sys.executable, "-m", "mypy", "--strict", "--python-executable", PYTHON, *programs
    )

    run(tmp_path, PYTHON, programs[1], service.url)
    plays_a_whole_game(service, tmp_path, PYTHON, programs[0])


def test_redoclys_recommended_rules_find_no_error(service, tmp_path):
    report = run(tmp_path, "redocly", "lint", f"{service.url}/api/schema", "--format=json")

    assert json.loads(report)["totals"]["errors"] == 0

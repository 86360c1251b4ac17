"""The Compose file and the Dockerfile, as far as they can be checked with no Docker engine."""

import json
import re
import shutil
import subprocess

import pytest

from tests.ops import compose
from tests.ops.manual import PAGE, shell_blocks, type_in
from tests.support.cluster import manage
from tests.support.server import ROOT, clean_environment

pytestmark = pytest.mark.once

REQUIRED = {"SPADES_SECRET_KEY": "key", "POSTGRES_PASSWORD": "password", "SPADES_PROXY_COUNT": "0"}


@pytest.fixture
def config(tmp_path):
    """`docker-compose config`, on a copy of the file, away from the developer's own .env."""
    for program in (["docker-compose"], ["docker", "compose"]):
        found = shutil.which(program[0])
        if found and not subprocess.run([*program, "version"], capture_output=True).returncode:
            break
    else:
        pytest.skip("needs docker-compose")
    shutil.copy(compose.FILE, tmp_path)

    def run(**variables):
        command = [*program, "config", "--format", "json"]
        env = {k: v for k, v in clean_environment().items() if k not in REQUIRED} | variables
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_compose_reads_the_file_as_the_tests_do(config):
    checked = config(**REQUIRED)

    assert checked.returncode == 0, checked.stderr
    theirs, ours = json.loads(checked.stdout)["services"], compose.services(**REQUIRED)
    assert set(theirs) == {"postgres", "redis", "migrate", "web", "worker", "sweeper"}
    for name, service in theirs.items():
        assert service.get("command") == ours[name].get("command")
        assert service.get("environment") == ours[name].get("environment")
        assert name == "migrate" or service["healthcheck"]["test"][0] == "CMD"
    assert [volume["type"] for volume in theirs["postgres"]["volumes"]] == ["volume"]
    published = [
        (name, port["host_ip"]) for name in theirs for port in theirs[name].get("ports", [])
    ]
    assert published == [("web", "127.0.0.1")]


@pytest.mark.parametrize("name", REQUIRED)
def test_there_is_no_built_in_secret_or_count_of_proxies(config, name):
    refused = config(**{other: value for other, value in REQUIRED.items() if other != name})

    assert refused.returncode
    assert name in refused.stderr


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.slow
def test_the_newcomers_lines_give_settings_that_pass_the_deployment_check(tmp_path):
    (lines,) = shell_blocks("Docker Compose")
    type_in(lines.replace("docker compose up --build", ""), tmp_path, clean_environment())
    variables = dict(line.split("=") for line in (tmp_path / ".env").read_text().split())
    env = clean_environment(**compose.services(**variables)["web"]["environment"])

    checked = manage("check", "--deploy", "--fail-level=WARNING", env=env)

    assert checked.returncode == 0, checked.stderr
    assert "no issues" in checked.stdout


def test_every_setting_is_documented_and_can_be_set_through_compose():
    readers = ("spades_api/settings.py", "spades_api/configuration/*.py", "common/environment.py")
    readers += ("games/features/*/*.py",)
    source = "".join(path.read_text() for each in readers for path in ROOT.glob(each))
    names = set(re.findall(r'"(SPADES_\w+|SENTRY_\w+|\w+_URL)"', source))

    assert names == set(re.findall(r"^\| `(SPADES_\w+|SENTRY_\w+|\w+_URL)`", PAGE, re.MULTILINE))
    assert names - set(compose.services(**REQUIRED)["web"]["environment"]) == {"SPADES_DATA_DIR"}


def test_the_image_runs_as_a_plain_user_with_pinned_versions():
    dockerfile = (ROOT / "Dockerfile").read_text()

    assert int(re.findall(r"^USER (\d+)", dockerfile.rpartition("FROM ")[2], re.MULTILINE)[-1]) > 0
    assert re.search(r"pip .*install .*\\\n +-c \S*constraints.txt", dockerfile)


def test_the_image_keeps_its_data_folder_in_a_volume():
    dockerfile = (ROOT / "Dockerfile").read_text()

    assert f"VOLUME {re.search(r'SPADES_DATA_DIR=([/a-z]+)', dockerfile)[1]}\n" in dockerfile

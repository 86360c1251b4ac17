"""Running what docs/deployment.md tells its reader to type."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.postgres import postgres_programs
from tests.support.server import ROOT

PAGE = (ROOT / "docs" / "deployment.md").read_text()

needs_postgres = pytest.mark.skipif(
    not os.environ.get("DATABASE_URL"), reason="needs PostgreSQL and Redis: set DATABASE_URL"
)


def blocks(heading, language):
    section = re.split(r"^##+ ", PAGE.partition(f"# {heading}\n")[2], flags=re.MULTILINE)[0]
    return re.findall(rf"```{language}\n(.*?)```", section, flags=re.DOTALL)


def shell_blocks(heading):
    return blocks(heading, "sh")


def with_programs(env):
    """`env` with this installation's `python` and `spades-api` on its PATH, and PostgreSQL's."""
    folders = [Path(sys.executable).parent, postgres_programs(), env["PATH"]]
    return env | {"PATH": os.pathsep.join(str(folder) for folder in folders if folder)}


def type_in(block, folder, env):
    done = subprocess.run(
        ["sh", "-ec", block], cwd=folder, env=with_programs(env), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout

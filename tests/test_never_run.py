"""The check that ends .ci/run, on real reports of a small suite."""

import subprocess
import sys

import pytest

from tests.support.server import ROOT, clean_environment

pytestmark = pytest.mark.once

SUITE = """
import os, pytest

@pytest.mark.parametrize("text", ["a::b [c]/d.py", "\\n"])
def test_plain(text): pass

class TestGroup:
    def test_left_out(self): pass

@pytest.mark.skipif("EVERYTHING" not in os.environ, reason="")
def test_skipped(): pass
"""


def test_it_names_what_was_skipped_or_left_out_until_some_run_has_it(tmp_path):
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/test_it.py").write_text(SUITE)

    def python(*arguments, **more):
        env = clean_environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD=1, **more)
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    python("-m", "pytest", "-k", "not left_out", "--junitxml=first.xml")
    python("-m", "pytest", "-k", "not plain", "--junitxml=second.xml", EVERYTHING=1)

    alone = python(ROOT / ".ci/never_run.py", "first.xml")
    assert alone.returncode == 1
    assert alone.stderr.splitlines()[1:] == [
        "suite.test_it.TestGroup::test_left_out",
        "suite.test_it::test_skipped",
    ]
    both = python(ROOT / ".ci/never_run.py", "first.xml", "second.xml")
    assert (both.returncode, both.stdout) == (0, "Each of the 4 tests ran at least once.\n")

"""The Makefile's check of the Python that it is given."""

import shutil
import subprocess
import sys

import pytest

from tests.support.server import ROOT

pytestmark = pytest.mark.once

# It claims a version when asked, and makes no environment.
PRETENDER = """
import sys
sys.version_info = {version}
exec(sys.argv[2]) if sys.argv[1] == "-c" else sys.exit("accepted")
"""


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(("minor", "works"), [(10, False), (11, True), (14, True), (15, False)])
def test_a_python_with_no_wheels_is_refused_before_anything_is_installed(tmp_path, minor, works):
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / "pretender.py").write_text(PRETENDER.format(version=(3, minor, 2)))
    command = ["make", ".venv/bin/python", f"PYTHON={sys.executable} pretender.py"]

    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr

    assert ("accepted" in said, "3.11 to 3.14" in said) == (works, not works)

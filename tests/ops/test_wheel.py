"""The wheel, built from the files that a Docker build would get, and installed elsewhere."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.play import play_until, wait_for_bots
from tests.support.server import ROOT, Server

pytestmark = [pytest.mark.slow, pytest.mark.once]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    (built,) = folder.glob("*.whl")
    return built


def test_it_holds_every_file_of_the_packages(source, wheel):
    files = {
        path.relative_to(source).as_posix() for path in source.glob("*/**/*") if path.is_file()
    }

    with zipfile.ZipFile(wheel) as archive:
        assert files <= set(archive.namelist())
    assert {name.rpartition(".")[2] for name in files} >= {"py", "html", "css", "js"}


def test_it_serves_pages_and_games_from_outside_the_checkout(wheel, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, f"--target={site}", wheel], check=True, capture_output=True)
    (site / "games" / "static" / "only-here.txt").write_text("not the checkout")

    with Server(
        tmp_path, program=[site / "bin" / "spades-api"], first_start=True, PYTHONPATH=site
    ) as server:
        http = server.nobody.http
        assert http.get("/static/only-here.txt").text == "not the checkout"
        for page in ("/", "/api/docs", "/admin/login/"):
            linked = re.findall(r'"(/static/[^"]+\.\w+)"', http.get(page).raise_for_status().text)
            assert {http.get(path).status_code for path in linked} == {200}
        ada = server.nobody.guest()
        play_until(ada.solo(), [ada], lambda view: view["hand_number"] == 2, bots=wait_for_bots)

"""Nothing that a release fixed is ever edited: its frozen files, migrations and golden records."""

import shutil

import pytest

from tests.compat.release import FILE_SUMS, RELEASES, SOURCE_SUMS, changed_files, frozen_files
from tests.support.server import ROOT

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def test_each_release_is_still_here():
    assert {"f38f838", "bb1f9f9"} <= {release.name for release in RELEASES}


@each_release
def test_the_frozen_files_are_untouched(release):
    assert changed_files(release, release / FILE_SUMS) == []
    assert len(frozen_files(release)) == len((release / FILE_SUMS).read_text().splitlines())


@each_release
def test_released_migrations_and_golden_records_are_untouched(release):
    listed = (release / SOURCE_SUMS).read_text()

    assert "games/migrations/0001_initial.py" in listed
    assert "tests/golden/standard.json" in listed
    assert changed_files(ROOT, release / SOURCE_SUMS) == []


def test_an_edited_file_and_a_lost_one_are_named(tmp_path):
    copy = shutil.copytree(RELEASES[0], tmp_path / "copy")
    with (copy / "sqlite/contents.json").open("a") as file:
        file.write(" ")
    (copy / "schema.json.gz").unlink()

    assert changed_files(copy, copy / FILE_SUMS) == ["schema.json.gz", "sqlite/contents.json"]

"""The files of a frozen release, and how they are read."""

import gzip
import json
import re
from hashlib import sha256
from pathlib import Path

FOLDER = Path(__file__).parent / "releases"
RELEASES = sorted(path for path in FOLDER.glob("*") if path.is_dir())
#: Those with tables, ratings, tournaments, identities, mail and webhooks: all but the first.
LATER_RELEASES = [path for path in RELEASES if path.name != "f38f838"]
#: Each database's own folder in a release, and the file in it that holds the data.
DATABASES = {"sqlite": "database.db.gz", "postgresql": "dump.sql.gz"}
#: Checksums of the release's folder, and of the migrations and golden records that it shipped.
FILE_SUMS, SOURCE_SUMS = "files.sha256", "source.sha256"


def unpack(file):
    return gzip.decompress(file.read_bytes())


def read_json(file):
    return json.loads(unpack(file) if file.suffix == ".gz" else file.read_bytes())


def checksums(root, files):
    return {
        file.relative_to(root).as_posix(): sha256(file.read_bytes()).hexdigest()
        for file in sorted(files)
    }


def frozen_files(release):
    return [file for file in release.rglob("*") if file.is_file() and file.name != FILE_SUMS]


def changed_files(root, sums_file):
    """Those in a `sha256sum` list that are gone from `root`, or differ."""
    listed = {line[66:]: line[:64] for line in sums_file.read_text().splitlines()}
    return [name for name, digest in listed.items() if _checksum(root, name) != digest]


def _checksum(root, name):
    """A migration has moved with its app, and may name the app's package. Nothing else changes."""
    file = root / re.sub(r"^games/(ratings|tournaments|webhooks)/", r"games/features/\1/", name)
    if not file.is_file():
        return None
    moved = file != root / name
    content = file.read_bytes()
    return sha256(content.replace(b"games.features.", b"games.") if moved else content).hexdigest()

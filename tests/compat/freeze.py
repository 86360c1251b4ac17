"""Freeze a release: run its own code, and keep what it stored and what it answered."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from secrets import token_hex

from tests.compat import recording, release
from tests.compat.chapters import webhooks
from tests.compat.outside import Outside
from tests.compat.service import Service
from tests.compat.story import Story
from tests.support.play import is_over
from tests.support.postgres import PostgresServer, postgres_programs
from tests.support.server import ROOT, scratch_database


def main():
    parser = ArgumentParser(prog="python -m tests.compat.freeze", description=__doc__)
    parser.add_argument("commit", help="a commit or a tag of this repository")
    asked = parser.parse_args().commit
    found = _git("rev-parse", "--verify", "--short=7", "--end-of-options", f"{asked}^{{commit}}")
    if found.returncode:
        sys.exit(f"{asked!r} is not a commit of this repository.")
    commit = found.stdout.strip()
    target = release.FOLDER / commit
    if target.exists():
        sys.exit(f"{commit} is frozen already, in {target.relative_to(ROOT)}.")
    if not postgres_programs():
        sys.exit("Freezing needs PostgreSQL's server and pg_dump: initdb was not found.")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(freeze(commit, Path(scratch)), target)
    print(f"Froze {commit} in {target.relative_to(ROOT)}.")


def freeze(commit, scratch):
    checkout, out = scratch / "checkout", scratch / "out"
    _git("archive", "--output", scratch / "checkout.zip", commit).check_returncode()
    shutil.unpack_archive(scratch / "checkout.zip", checkout)
    with (
        PostgresServer(scratch) as postgres,
        scratch_database(postgres.url) as postgres_url,
        ThreadPoolExecutor() as pool,  # much of the story is waiting for clocks to run out
    ):
        stories = [
            pool.submit(_freeze_database, checkout, scratch / kind, out / kind, url)
            for kind, url in {"sqlite": None, "postgresql": postgres_url}.items()
        ]
        for story in stories:
            story.result()
    write_checksums(checkout, out)
    return out


def write_checksums(checkout, out):
    fixed = [*checkout.glob("**/migrations/[0-9]*.py"), *checkout.glob("tests/golden/*.json")]
    _write_sums(out / release.SOURCE_SUMS, checkout, fixed)
    _write_sums(out / release.FILE_SUMS, out, release.frozen_files(out))


def _freeze_database(checkout, folder, out, database_url):
    print(f"Playing on {out.name}", flush=True)
    folder.mkdir()
    with Outside() as outside:
        _tell_story(checkout, folder, out, database_url, outside)


def _tell_story(checkout, folder, out, database_url, outside):
    secret_key, root_password = f"test-only-{token_hex(24)}", f"test-only-{token_hex(6)}"
    # A year back, so that a test which leans on the real date fails at once, not some day.
    # At noon, so that the daily stays open.
    the_day = (datetime.now(UTC) - timedelta(days=365)).replace(hour=12)
    service = Service(
        folder,
        secret_key=secret_key,
        moment=the_day - timedelta(days=2),
        database_url=database_url,
        checkout=checkout,
        SPADES_QUEUE_SECONDS=1,
        **outside.settings,
    )
    service.run("migrate")
    service.run(
        "createsuperuser", "--noinput", "--username=root", DJANGO_SUPERUSER_PASSWORD=root_password
    )
    story = Story(service, outside, root_password)
    with service.serve() as server:
        story.days_before(server)
    service.set_clock(the_day)
    # Or the two days would count as an outage, in which no table is given up.
    service.execute("DELETE FROM games_uptime")
    with service.serve() as server:
        story.on_the_day(server)
        games = recording.describe_games(story, story.games)
        answers = recording.record_answers(story, games)
        admin = recording.record_admin(story, server.url)
        for name, game in games.items():
            if is_over(game):
                record = story.people[game["sat"][0]].send("GET", f"{game['path']}/record")
                _pack(out / "records" / f"{name}.json.gz", record.raise_for_status().content)
        schema = server.nobody.http.get("/api/schema").raise_for_status().content
        still = recording.describe_games(story, story.games)
        assert still == games, "A game moved while it was recorded."
        story.as_the_server_stops()
    frozen_at = service.now()

    contents = {
        "frozen_at": frozen_at.isoformat(),
        "secret_key": secret_key,
        "people": {name: {"id": who.id, "token": who.token} for name, who in story.people.items()},
        "passwords": story.passwords,
        "games": games,
        "audit": service.run("audit").strip(),
        "tournaments": story.tournaments,
        "open_invite": story.open_invite,
        "idempotency_keys": story.keys,
        "webhooks": webhooks.describe(story),
        "admin": admin,
        **story.kept,
    }
    (out / "contents.json").write_text(json.dumps(contents, indent=1) + "\n")
    _pack(out / "answers.json.gz", json.dumps(answers, separators=(",", ":")).encode())
    _pack(
        out / release.DATABASES[out.name], _dump(database_url) if database_url else _copy(service)
    )
    if not database_url:
        _pack(out.parent / "schema.json.gz", schema)


def _copy(service):
    service.run("backup", "backup.db")
    return (service.folder / "backup.db").read_bytes()


def _dump(url):
    """Plain SQL that any client can run, without the lines that only newer versions know."""
    options = ["--no-owner", "--no-privileges", "--rows-per-insert=500", "--encoding=UTF8"]
    dump = subprocess.check_output([postgres_programs() / "pg_dump", *options, url])
    return re.sub(rb"(?m)^(\\restrict|\\unrestrict|SET transaction_timeout) .*\n", b"", dump)


def _pack(file, data):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress(data, mtime=0))


def _write_sums(file, root, files):
    sums = release.checksums(root, files)
    file.write_text("".join(f"{digest}  {name}\n" for name, digest in sums.items()))


def _git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)


if __name__ == "__main__":
    main()

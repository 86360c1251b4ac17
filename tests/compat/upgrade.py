"""Today's code on a copy of a frozen database."""

import os
from contextlib import ExitStack, contextmanager
from datetime import datetime

from tests.compat import release
from tests.compat.answers import ask, broken_answers, callers, differences
from tests.compat.outside import Outside
from tests.compat.service import Service
from tests.compat.staff import read_admin
from tests.support.server import scratch_database

#: The kind of database that this run of the suite uses.
DATABASE = "postgresql" if os.environ.get("DATABASE_URL", "").startswith("postgres") else "sqlite"


@contextmanager
def upgraded(frozen_release, folder, sql=""):
    """Restore the release's database, run `sql` on it, migrate, and serve at the frozen moment."""
    frozen = frozen_release / DATABASE
    contents = release.read_json(frozen / "contents.json")
    data = release.unpack(frozen / release.DATABASES[DATABASE])
    with ExitStack() as stack:
        url = None
        if DATABASE == "postgresql":
            url = stack.enter_context(scratch_database(os.environ["DATABASE_URL"]))
        moment = datetime.fromisoformat(contents["frozen_at"])
        outside = stack.enter_context(Outside())
        service = Service(
            folder,
            secret_key=contents["secret_key"],
            moment=moment,
            database_url=url,
            **outside.settings,
        )
        _restore(service, data, sql + _move_webhooks(contents, outside))
        service.run("migrate")
        service.set_clock(moment)  # a waiting ticket lasts only a minute
        yield Upgrade(frozen, contents, service, stack.enter_context(service.serve()), outside)


def _move_webhooks(contents, outside):
    """SQL that points each webhook at this test's receiver, since its old port is anybody's now."""
    sql = ""
    for name, webhook in contents.get("webhooks", {}).items():
        receiver = outside.receivers[name]
        receiver.secret = webhook["secret"]
        sql += f"UPDATE webhooks_webhook SET url = '{receiver.url}' WHERE url = '{webhook['url']}';"
    return sql


def _restore(service, data, sql):
    if service.database_url:
        service.execute(data)
    else:
        service.sqlite_file.write_bytes(data)
    if sql:
        service.execute(sql)


def _as_asked_today(recorded):
    """Version 1.1.0 left some invites out of its lists, unless it was asked for all."""
    hid_some = any(each["path"] == "/invites?all=true" for each in recorded)
    for each in recorded:
        if each["path"] == "/invites?all=true":
            yield each | {"path": "/invites"}
        elif not (hid_some and each["path"].partition("?")[0] == "/invites"):
            yield each


class Upgrade:
    def __init__(self, frozen, contents, service, server, outside):
        self.contents, self.service, self.server, self.outside = contents, service, server, outside
        self.games = contents["games"]
        self.people = callers(server.nobody, contents)
        self.recorded = list(_as_asked_today(release.read_json(frozen / "answers.json.gz")))

    def restart(self, later):
        """Stop the server, and start it again once that much time has passed."""
        self.server.stop()
        self.service.set_clock(self.service.now() + later)
        self.server.env = dict(self.service.env)
        self.server.start()

    def ask(self, questions):
        return [ask(self.people, question) for question in questions]

    def broken_answers(self, recorded):
        return broken_answers(recorded, self.ask(recorded))

    def broken_admin(self):
        """A line for each thing that staff have lost. A group may gain permissions."""
        old = self.contents["admin"]
        ids = {name: self.people[name].id for name in old["pages"]}
        passwords, pages = self.contents["passwords"], old["pages"]["root"]
        new = read_admin(self.server.url, passwords, ids, pages, old["history"])
        for admin in (old := dict(old), new):
            admin["groups"] = {
                name: dict.fromkeys(permissions) for name, permissions in admin["groups"].items()
            }
        return list(differences(old, new, "admin"))

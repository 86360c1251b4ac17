"""`spades-api`: Django's command line, with start-up failures said in one line."""

import os
import secrets
import sys
from pathlib import Path

import django
from django.core import management
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, OperationalError
from django.db.models.signals import pre_migrate

from common import environment
from spades_api.configuration import stores
from spades_api.processes import databases, upgrading

#: These need no settings, no data folder and no database.
STANDALONE = ("verify", "arena", "advise")
#: These and the features' may be the first thing run, so they set up an empty database.
FIRST_STEPS = ("createsuperuser", "demo")
#: These would prove nothing on a new database, so they refuse one and create nothing.
ON_STORED_GAMES = ("audit", "rebuild", "backup", "prune", "pack")
#: Those of Django's that read or write the models' rows.
DJANGOS_OWN = (
    *("changepassword", "clearsessions", "dumpdata", "flush", "loaddata"),
    *("remove_stale_contenttypes", "runserver"),
)


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    # Or a Python that a command starts would import from the working folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    if name in STANDALONE:
        management.load_command_class("games", name).run_from_argv(sys.argv)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spades_api.settings")
    try:
        _set_up("help" if {"-h", "--help"} & set(sys.argv) else name)
        management.execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")
    except management.CommandError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except DatabaseError as error:
        # SQLite says "file is not a database" with the base class. The other kinds are bugs.
        if type(error) not in (DatabaseError, OperationalError) and not _lacks_rights(error):
            raise
        setting = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "SPADES_DATA_DIR"
        sys.exit(f"The database ({setting}) cannot be used: {databases.one_line(error)}")


def _lacks_rights(error: BaseException | None) -> bool:
    if error is None:
        return False
    return getattr(error, "sqlstate", None) == "42501" or _lacks_rights(error.__context__)


def _set_up(command: str) -> None:
    if command in ON_STORED_GAMES and not environment.is_production():
        database = stores.database(production=False)
        if stores.is_sqlite(database):
            databases.require_sqlite_file(Path(database["NAME"]))
        # They sign nothing, so no key is made and kept for them.
        os.environ["SPADES_SECRET_KEY"] = secrets.token_hex(32)
    django.setup()
    pre_migrate.connect(upgrading.check_migration)
    if command in ON_STORED_GAMES:
        databases.require_tables()
    app = management.get_commands().get(command, "")
    first_step = command in FIRST_STEPS or app.startswith("games.features.")
    if first_step:
        databases.set_up_if_new()
    # A backup copies whatever tables there are, and is what one takes before an upgrade.
    if first_step or (command in ON_STORED_GAMES + DJANGOS_OWN and command != "backup"):
        from spades_api.processes import watch  # it needs the models

        databases.require_this_schema()
        watch.set_clock()

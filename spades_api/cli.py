"""`spades-api`: Django's command line, with start-up failures said in one line."""

import os
import sys

import django
from django.core import management
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, OperationalError, connection

#: These need no settings, no data folder and no database.
STANDALONE = ("verify", "arena")
#: These may well be the first thing run, so they set up an empty database as `serve` does.
FIRST_STEPS = ("createsuperuser", "demo", "audit", "rebuild")


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name in STANDALONE:
        management.load_command_class("games", name).run_from_argv(sys.argv)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spades_api.settings")
    try:
        django.setup()
        if name in FIRST_STEPS and not connection.introspection.table_names():
            management.call_command("migrate", verbosity=0, interactive=False)
        management.execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except DatabaseError as error:
        # SQLite says "file is not a database" with the base class. The other kinds are bugs.
        if type(error) not in (DatabaseError, OperationalError):
            raise
        setting = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "SPADES_DATA_DIR"
        sys.exit(f"The database ({setting}) cannot be used: {' '.join(str(error).split())}")

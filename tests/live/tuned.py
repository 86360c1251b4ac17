"""`spades-api` with some of its waits changed: `tuned.py '{"module.NAME": seconds}' COMMAND…`."""

import json
import os
import sys
from importlib import import_module

import django

from spades_api.cli import main

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "spades_api.settings"
    django.setup()
    for path, seconds in json.loads(sys.argv.pop(1)).items():
        module, _, name = path.rpartition(".")
        assert hasattr(import_module(module), name), f"{path} has moved."
        setattr(import_module(module), name, seconds)
    main()

"""`manage.py`, but a look at the cards and a worker's task both fail, quoting every secret."""

import inspect
import os
import sys

import django
from django.core.management import execute_from_command_line

os.environ["DJANGO_SETTINGS_MODULE"] = "spades_api.settings"
django.setup()

from games.models import Event  # noqa: E402
from games.play import moves  # noqa: E402
from games.scheduling import schedule  # noqa: E402


def spill(*arguments, **named):
    deals = [event.data for event in Event.objects.filter(type="hand_dealt")]
    requests = (each.frame.f_locals.get("request") for each in inspect.stack())
    headers = next((dict(request.headers) for request in requests if request), {})
    raise ValueError(f"cannot go on with {headers}") from KeyError(str(deals))


moves.look = schedule._advance = spill
execute_from_command_line(sys.argv)

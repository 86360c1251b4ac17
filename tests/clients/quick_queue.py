"""`spades-api`, with bots in the queue's games that neither think nor pause, and a long clock."""

import os
from dataclasses import replace

import django

from spades_api.cli import main

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "spades_api.settings"
    django.setup()
    from games.features.queue import matches

    quick = {"bot_level": "casual", "pace": "instant", "turn_seconds": 600}
    matches.SETTINGS = replace(matches.SETTINGS, **quick)
    main()

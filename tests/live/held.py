"""The service, whose streams get no news while the file `hold` exists."""

import os
import time
from pathlib import Path

import django

from spades_api.cli import main

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "spades_api.settings"
    django.setup()
    from games.live import hub

    def held(*feeds, fill=hub.fill, **how):
        while Path("hold").exists():
            time.sleep(0.05)
        fill(*feeds, **how)

    hub.fill = held
    main()

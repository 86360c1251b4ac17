"""The service's settings, kept away from the developer's own data."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from uuid import uuid4

for _name in [name for name in os.environ if name.startswith("SPADES_")]:
    del os.environ[_name]
_scratch = Path(tempfile.mkdtemp(prefix="spades-tests-"))
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ["SPADES_DATA_DIR"] = str(_scratch)
os.environ["SPADES_RATE_LIMITS"] = "off"

from spades_api.settings import *  # noqa: E402, F403
from spades_api.settings import DATABASES  # noqa: E402

# Unique names, so that runs can share a server. SQLite gets a file, so that threads can race.
_run = uuid4().hex[:12]
_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {
    "NAME": str(_scratch / "test.sqlite3") if _sqlite else f"test_spades_{_run}"
}
CELERY_TASK_DEFAULT_QUEUE = f"spades-tests-{_run}"
WHITENOISE_AUTOREFRESH = True  # or each new test client lists every static file
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

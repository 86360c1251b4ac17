"""The service's settings, with password hashing that waits while the file `hold` exists."""

import time
from pathlib import Path

from django.contrib.auth.hashers import MD5PasswordHasher

from spades_api.settings import *  # noqa: F403

PASSWORD_HASHERS = [f"{__name__}.HeldHasher"]


class HeldHasher(MD5PasswordHasher):
    def encode(self, password, salt):
        while Path("hold").exists():
            time.sleep(0.05)
        return super().encode(password, salt)

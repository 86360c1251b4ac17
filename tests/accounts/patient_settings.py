"""A mail that hangs does so for as long as the test says."""

from spades_api.settings import *  # noqa: F403

EMAIL_TIMEOUT = 600
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

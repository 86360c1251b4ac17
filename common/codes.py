"""Codes that people read aloud and type."""

import secrets

#: No 0, 1, I, L, O or U, which are misread or misheard.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def as_stored(typed: str) -> str:
    """Any letter case, spaces and hyphens are fine. So is a NUL, which PostgreSQL would refuse."""
    return "".join(typed.upper().replace("-", " ").replace("\0", "?").split())

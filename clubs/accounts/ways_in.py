"""The ways to get an account that the operator has left open."""

from django.conf import settings

from common.problems import Problem

_WORDS = {"guest": "guests", "password": "passwords", "oidc": "identity tokens"}


def require(way: str) -> None:
    if way not in settings.SIGN_IN:
        detail = f"This server takes no {_WORDS[way]}: see SPADES_SIGN_IN."
        raise Problem("forbidden", detail, "way_in_closed", way=way)

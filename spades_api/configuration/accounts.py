"""The settings of signing in and of mail. A URL may hold a password, so none is quoted."""

import json
from email.errors import MessageError
from email.utils import formataddr, parseaddr
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import environ
from django.conf import settings
from django.core.mail.message import sanitize_address

from clubs.accounts import addresses
from common.environment import bad, text

_MAIL_SCHEMES = ("smtp", "smtps", "smtp+tls", "smtp+ssl")
_PROVIDER = {"issuer", "audience", "jwks_url"}
WAYS_IN = ("guest", "password", "oidc")


def ways_in() -> list[str]:
    listed = text("SPADES_SIGN_IN", ",".join(WAYS_IN)).lower().replace(",", " ").split()
    if listed != ["none"] and not (listed and {*listed} <= {*WAYS_IN}):
        raise bad("SPADES_SIGN_IN", f"must list any of {', '.join(WAYS_IN)}, or be none.")
    return [way for way in WAYS_IN if way in listed]


def mail() -> dict[str, Any]:
    """Django's settings for its SMTP backend. Empty while mail is off."""
    url = text("SPADES_EMAIL_URL")
    if not url:
        return {}
    if not _is_url(url, _MAIL_SCHEMES):
        why = (
            "must look like smtp://HOST:PORT, or smtp+tls:// or smtp+ssl://USER:PASSWORD@HOST:PORT."
        )
        raise bad("SPADES_EMAIL_URL", why)
    config: dict[str, Any] = environ.Env.email_url_config(url)
    secured = [config.get(name, 0) for name in ("EMAIL_USE_TLS", "EMAIL_USE_SSL")]
    for place, word in enumerate(secured):
        secured[place] = {"true": 1, "false": 0}.get(str(word).lower(), word)
    if config.pop("OPTIONS", None) or secured not in ([0, 0], [0, 1], [1, 0]):
        why = "takes no option after `?` but one of EMAIL_USE_TLS=1 and EMAIL_USE_SSL=1."
        raise bad("SPADES_EMAIL_URL", why)
    config["EMAIL_USE_TLS"], config["EMAIL_USE_SSL"] = map(bool, secured)
    return config | {"DEFAULT_FROM_EMAIL": _sender()}


def public_url() -> str:
    url = text("SPADES_PUBLIC_URL").rstrip("/")
    if url and (not _is_url(url, ("http", "https")) or {*url} & {*"?#@"}):
        raise bad("SPADES_PUBLIC_URL", "must look like https://spades.example.com.")
    return url


def default_public_url(url: str, listening_on: str) -> str:
    """For the mails of `serve`: its own `url`, unless there is a sign that people use another."""
    behind_a_name = settings.PRODUCTION or settings.PROXY_COUNT or text("SPADES_ALLOWED_HOSTS")
    if behind_a_name or ip_address(listening_on).is_unspecified:
        why = "must be set beside SPADES_EMAIL_URL, as the address that players use is not known."
        raise bad("SPADES_PUBLIC_URL", why)
    return url


def providers() -> list[dict[str, Any]]:
    """Each with its `audience` as a list."""
    name = "SPADES_OIDC_PROVIDERS"
    try:
        listed = json.loads(text(name, "[]"))
    except ValueError as error:
        raise bad(name, f"is not valid JSON: {error}.") from None
    if not isinstance(listed, list):
        raise bad(name, 'must be a JSON list of {"issuer", "audience", "jwks_url"}.')
    for number, provider in enumerate(listed, 1):
        if not isinstance(provider, dict) or provider.keys() != _PROVIDER:
            raise bad(name, f"needs exactly issuer, audience and jwks_url in entry {number}.")
        if not isinstance(provider["audience"], list) or not provider["audience"]:
            provider["audience"] = [provider["audience"]]
        if not all(map(_is_word, [provider["issuer"], *provider["audience"]])):
            why = f"needs 1 to 255 characters as issuer and as audience in entry {number}."
            raise bad(name, why)
        if not _is_url(provider["jwks_url"], ("http", "https")):
            raise bad(name, f"needs an http or https URL as jwks_url in entry {number}.")
    return listed


def _sender() -> str:
    sender = text("SPADES_EMAIL_FROM")
    try:
        name, address = parseaddr(sender)
        if not address.isascii():
            sender = formataddr((name, addresses.in_ascii(address)))
        if "@" in sanitize_address(sender, "utf-8"):
            return sender
    except (ValueError, MessageError):
        pass
    raise bad("SPADES_EMAIL_FROM", "must be an address, such as `Spades <spades@example.com>`.")


def _is_word(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value.strip()) <= 255 and value.isprintable()


def _is_url(url: object, schemes: tuple[str, ...]) -> bool:
    if not isinstance(url, str) or not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
        return bool(parts.scheme in schemes and parts.hostname and parts.port != 0)
    except ValueError:
        return False

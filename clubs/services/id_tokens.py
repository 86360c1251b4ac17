"""Checking an OpenID Connect identity token against SPADES_OIDC_PROVIDERS."""

import time
from typing import Any, NamedTuple

import jwt
from django.conf import settings

from clubs.models import CLAIM_LENGTH
from clubs.services import signing_keys
from common.problems import Problem

#: Public-key algorithms alone: with any other, whoever can read the keys could sign.
ALGORITHMS = [
    *(kind + bits for kind in ("RS", "PS", "ES") for bits in ("256", "384", "512")),
    "EdDSA",
]
#: How far the provider's clock may be ahead of ours.
SKEW_SECONDS = 60


class Proof(NamedTuple):
    """Who a good token says that the caller is."""

    issuer: str
    subject: str


def issuers() -> list[str]:
    return list(dict.fromkeys(each["issuer"] for each in settings.OIDC_PROVIDERS))


def require_providers() -> None:
    if not settings.OIDC_PROVIDERS:
        raise Problem(
            "forbidden", "This server has no identity provider: see SPADES_OIDC_PROVIDERS."
        )


def verify(*, id_token: str, nonce: str | None = None) -> Proof:
    try:
        claims = _claims(id_token)
    except jwt.MissingRequiredClaimError as error:
        raise _refused(f"has no `{error.claim}`") from None
    except jwt.ImmatureSignatureError:
        raise _refused("is not valid yet") from None
    except jwt.ExpiredSignatureError:
        raise _refused("has expired") from None
    except (jwt.InvalidSignatureError, jwt.InvalidAlgorithmError):
        raise _refused("has a wrong signature") from None
    except (jwt.PyJWTError, TypeError, ValueError, OverflowError, RecursionError):
        raise _refused("cannot be read") from None
    if int(claims["exp"]) <= time.time():  # PyJWT's leeway would stretch the expiry too
        raise _refused("has expired")
    if claims.get("nonce") != nonce:
        raise _refused("and the request must have the same nonce, or neither have one")
    if not (0 < len(claims["sub"]) <= CLAIM_LENGTH and claims["sub"].isprintable()):
        raise _refused("has no usable `sub`")
    return Proof(claims["iss"], claims["sub"])


def _claims(id_token: str) -> dict[str, Any]:
    unchecked = jwt.decode_complete(id_token, options={"verify_signature": False})
    provider, header = _provider_of(unchecked["payload"]), unchecked["header"]
    if header.get("alg") not in ALGORITHMS:
        raise _refused("is not signed with a public-key algorithm")
    key = signing_keys.find(provider["jwks_url"], header["kid"]) if header.get("kid") else None
    if key is None:
        raise _refused("names none of its provider's keys")
    return jwt.decode(
        id_token,
        key,
        algorithms=[key.algorithm_name],
        issuer=provider["issuer"],
        audience=provider["audience"],
        leeway=SKEW_SECONDS,
        options={"require": ["exp", "sub"]},
    )


def _provider_of(claims: dict[str, Any]) -> Any:
    """One issuer may have several entries, such as one for each of a studio's apps."""
    named = [each for each in settings.OIDC_PROVIDERS if each["issuer"] == claims.get("iss")]
    if not named:
        raise _refused("is from an issuer that this server does not take")
    audiences = claims["aud"] if isinstance(claims.get("aud"), list) else [claims.get("aud")]
    for provider in named:
        if any(audience in provider["audience"] for audience in audiences):
            return provider
    raise _refused("is meant for another audience")


def _refused(why: str) -> Problem:
    return Problem("invalid_credentials", f"The identity token {why}.")

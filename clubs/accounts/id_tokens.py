"""Checking an OpenID Connect identity token against SPADES_OIDC_PROVIDERS."""

from dataclasses import dataclass, field
from typing import Any

import jwt
from django.conf import settings

from clubs.accounts import signing_keys, ways_in
from clubs.accounts.accounts import digest_of
from clubs.models import CLAIM_LENGTH
from common.clock import wall_now
from common.problems import Problem

#: Public-key algorithms alone: with any other, whoever can read the keys could sign.
ALGORITHMS = [
    *(kind + bits for kind in ("RS", "PS", "ES") for bits in ("256", "384", "512")),
    "EdDSA",
]
#: How far the provider's clock may be ahead of ours.
SKEW_SECONDS = 60
#: How new a token must be to do what a password does.
FRESH_SECONDS = 300
#: Google's tokens name it either way.
_GOOGLE = ("https://accounts.google.com", "accounts.google.com")


@dataclass(frozen=True)
class Proof:
    """Who a good token says that the caller is. Its `repr` names only the identity."""

    issuer: str
    subject: str
    digest: str = field(repr=False)
    issued: int | None = field(repr=False)
    expires: int = field(repr=False)


def spellings_of(issuer: str) -> tuple[str, ...]:
    """The names of one issuer. The first is the one that is stored and shown."""
    return _GOOGLE if issuer in _GOOGLE else (issuer,)


def issuers() -> list[str]:
    return list(dict.fromkeys(spellings_of(each["issuer"])[0] for each in settings.OIDC_PROVIDERS))


def require_providers() -> None:
    ways_in.require("oidc")
    if not settings.OIDC_PROVIDERS:
        raise Problem(
            "forbidden",
            "This server has no identity provider: see SPADES_OIDC_PROVIDERS.",
            "way_in_closed",
            way="oidc",
        )


def verify(*, id_token: str, nonce: str | None = None) -> Proof:
    try:
        claims = _claims(id_token)
        expires, starts = int(claims["exp"]), [int(claims.get(each, 0)) for each in ("nbf", "iat")]
    except jwt.MissingRequiredClaimError as error:
        raise refused(f"has no `{error.claim}`") from None
    except (jwt.InvalidSignatureError, jwt.InvalidAlgorithmError):
        raise refused("has a wrong signature") from None
    except (jwt.PyJWTError, TypeError, ValueError, OverflowError, RecursionError):
        raise refused("cannot be read") from None
    if expires <= now():
        raise refused("has expired")
    if max(starts) > now() + SKEW_SECONDS:
        raise refused("is not valid yet")
    # An SDK may add a nonce of its own, or put in the SHA-256 of the app's.
    if nonce is not None and claims.get("nonce") not in (nonce, digest_of(nonce)):
        raise refused("has neither the request's nonce nor its SHA-256")
    if not (0 < len(claims["sub"]) <= CLAIM_LENGTH and claims["sub"].isprintable()):
        raise refused("has no usable `sub`")
    return Proof(
        spellings_of(claims["iss"])[0],
        claims["sub"],
        # Without the signature, which has more than one valid form.
        digest=digest_of(id_token.rpartition(".")[0]),
        issued=int(claims["iat"]) if "iat" in claims else None,
        expires=min(expires, 2**62),
    )


def now() -> float:
    """As a token counts time."""
    return wall_now().timestamp()


def require_fresh(proof: Proof) -> None:
    if proof.issued is None or proof.issued < now() - FRESH_SECONDS:
        raise refused(f"needs an `iat` in the last {FRESH_SECONDS // 60} minutes to be a proof")


def _claims(id_token: str) -> dict[str, Any]:
    unchecked = jwt.decode_complete(id_token, options={"verify_signature": False})
    provider, header = _provider_of(unchecked["payload"]), unchecked["header"]
    if header.get("alg") not in ALGORITHMS:
        raise refused("is not signed with a public-key algorithm")
    key = signing_keys.find(provider["jwks_url"], header["kid"]) if header.get("kid") else None
    if key is None:
        raise refused("names none of its provider's keys")
    return jwt.decode(
        id_token,
        key,
        algorithms=[key.algorithm_name],
        issuer=spellings_of(provider["issuer"]),
        audience=provider["audience"],
        # PyJWT would go by this host's clock.
        options={
            "require": ["exp", "sub"],
            "verify_exp": False,
            "verify_nbf": False,
            "verify_iat": False,
        },
    )


def _provider_of(claims: dict[str, Any]) -> Any:
    """One issuer may have several entries, such as one for each of a studio's apps."""
    issuer = claims.get("iss")
    named = [each for each in settings.OIDC_PROVIDERS if issuer in spellings_of(each["issuer"])]
    if not named:
        raise refused("is from an issuer that this server does not take")
    audiences = claims["aud"] if isinstance(claims.get("aud"), list) else [claims.get("aud")]
    # With one audience `azp` may differ: Google puts an Android app's own id there.
    shared = len(audiences) > 1 and "azp" in claims
    if shared and not any(claims["azp"] in each["audience"] for each in named):
        raise refused("was issued to another app, which its `azp` names")
    for provider in named:
        if any(audience in provider["audience"] for audience in audiences):
            return provider
    raise refused("is meant for another audience")


def refused(why: str) -> Problem:
    return Problem("invalid_credentials", f"The identity token {why}.", "bad_id_token")

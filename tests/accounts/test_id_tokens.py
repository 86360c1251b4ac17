"""Which identity tokens are taken, against a real key server."""

import json
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

from clubs.models import Player
from clubs.services import signing_keys
from tests.support.play import eventually
from tests.support.provider import Provider, new_key

pytestmark = pytest.mark.once

REFUSED = (401, "invalid_credentials")
UNAVAILABLE = (503, "unavailable")


def refusal(nobody, token, **more):
    return nobody.refusal("POST", "/auth/oidc", {"id_token": token, **more})


def test_a_bad_token_is_refused_with_its_cause(nobody, provider):
    now, token = int(time.time()), provider.token
    bad = {
        "wrong signature": [token(key=new_key())],
        "none of its provider's keys": [token(kid="other"), token(kid="")],
        "issuer": [token(iss=each) for each in (None, provider.issuer + "/", [provider.issuer])],
        "audience": [token(aud=each) for each in (None, "spade", "spades2", ["other"], [], {}, 3)],
        "expired": [token(exp=now - 1), token(exp=now - 3600)],
        "not valid yet": [token(nbf=now + 3600), token(iat=now + 3600)],
        "no `exp`": [token(exp=None)],
        "no `sub`": [token(None)],
        "no usable `sub`": [token(each) for each in ("", "x" * 256, "a\0", "\ud800")],
        "public-key algorithm": [
            token(key="", algorithm="none"),
            token(key=provider.jwk["x"], algorithm="HS256"),
        ],
        "cannot be read": [
            *("nonsense", "a.b.c", "é.é.é", token(7)),
            *(token(exp=each) for each in ("soon", [1], float("inf"), float("nan"))),
        ],
    }
    for cause, tokens in bad.items():
        for number, each in enumerate(tokens):
            problem = nobody.send("POST", "/auth/oidc", {"id_token": each}).json()
            assert (problem["status"], problem["code"]) == REFUSED, (cause, number)
            assert cause in problem["detail"], number
    assert not Player.objects.exists()


def test_a_good_token_may_have_other_audiences_and_a_clock_that_is_ahead(nobody, provider):
    ahead = int(time.time()) + 30
    token = provider.token(aud=["other", "spades"], iat=ahead, nbf=ahead)

    assert nobody.post("/auth/oidc", id_token=f" {token}\n")["token"]


def test_a_nonce_must_be_on_both_sides_or_on_neither(nobody, provider):
    for signed, sent in [("a", None), (None, "a"), ("a", "b"), ("a", "A"), ("a", "a "), (1, "1")]:
        assert refusal(nobody, provider.token(nonce=signed), nonce=sent) == REFUSED
    for both in ("a", None):
        assert nobody.post("/auth/oidc", id_token=provider.token(nonce=both), nonce=both)


def test_a_key_signs_only_with_its_own_algorithm(nobody, provider):
    provider.rotate(rsa.generate_private_key(65537, 2048), "RS256")
    assert nobody.post("/auth/oidc", id_token=provider.token())
    assert refusal(nobody, provider.token(algorithm="PS256")) == REFUSED
    assert refusal(nobody, provider.token(key=new_key(), algorithm="ES256")) == REFUSED

    provider.rotate(ed25519.Ed25519PrivateKey.generate(), "EdDSA")
    assert nobody.post("/auth/oidc", id_token=provider.token())


def test_one_providers_key_does_not_sign_for_another(nobody, provider, settings):
    with Provider() as other:
        settings.OIDC_PROVIDERS += [other.entry, provider.entry | {"audience": ["web"]}]
        tokens = [provider.token(), provider.token(aud="web"), other.token()]
        ids = [nobody.post("/auth/oidc", id_token=each)["player"]["id"] for each in tokens]

        assert ids[0] == ids[1] != ids[2]
        assert refusal(nobody, other.token(iss=provider.issuer)) == REFUSED
        assert refusal(nobody, other.token(aud="web")) == REFUSED
        assert nobody.get("/server")["oidc_issuers"] == [provider.issuer, other.issuer]


def test_keys_are_cached_and_a_rotated_key_works_at_once(nobody, provider):
    old = provider.token()
    for _ in range(3):
        nobody.post("/auth/oidc", id_token=old)
    assert provider.fetches == 1

    provider.rotate()

    assert nobody.post("/auth/oidc", id_token=provider.token())
    assert refusal(nobody, old) == REFUSED


def test_a_withdrawn_key_stops_working_when_the_cache_ends(nobody, provider, monkeypatch):
    old = provider.token()
    nobody.post("/auth/oidc", id_token=old)
    provider.rotate()
    monkeypatch.setattr(signing_keys, "CACHE_SECONDS", 0)

    assert refusal(nobody, old) == REFUSED


def test_unknown_keys_cause_only_so_many_fetches(nobody, provider):
    for number in range(signing_keys.FETCHES_A_MINUTE + 5):
        assert refusal(nobody, provider.token(kid=str(number))) == REFUSED

    assert provider.fetches == signing_keys.FETCHES_A_MINUTE


def test_a_broken_key_server_is_a_503_until_it_is_mended(nobody, provider):
    unusable = json.dumps({"keys": [{"kty": "EC"}]})
    for provider.answer in [(500, ""), (404, ""), (200, "<html>"), (200, "[]"), (200, unusable)]:
        assert refusal(nobody, provider.token()) == UNAVAILABLE, provider.answer

    provider.answer = None

    assert nobody.post("/auth/oidc", id_token=provider.token())


def test_with_the_key_server_down_only_cached_keys_work(nobody, provider):
    known = provider.token()
    nobody.post("/auth/oidc", id_token=known)
    provider.rotate()
    provider.stop()

    answer = nobody.send("POST", "/auth/oidc", {"id_token": provider.token()})

    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
    assert nobody.post("/auth/oidc", id_token=known)


def test_a_hanging_key_server_is_not_waited_for(nobody, provider, monkeypatch):
    monkeypatch.setattr(signing_keys, "TIMEOUT_SECONDS", 600)
    known = provider.token()
    nobody.post("/auth/oidc", id_token=known)
    monkeypatch.setattr(signing_keys, "WAIT_SECONDS", 0.05)
    provider.rotate()
    provider.awake.clear()

    for _ in range(3):
        assert refusal(nobody, provider.token()) == UNAVAILABLE
    assert nobody.post("/auth/oidc", id_token=known)
    assert eventually(lambda: provider.fetches == 2)

    provider.awake.set()
    eventually(lambda: nobody.send("POST", "/auth/oidc", {"id_token": provider.token()}).is_success)

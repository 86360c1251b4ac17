"""Which identity tokens are taken, against a real key server."""

import json
import time
from hashlib import sha256
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

from clubs.accounts import signing_keys
from clubs.models import Player
from tests.support.play import eventually
from tests.support.provider import Provider, new_key

pytestmark = pytest.mark.once

REFUSED = (401, "invalid_credentials")
UNAVAILABLE = (503, "unavailable")
GOOGLE = ["https://accounts.google.com", "accounts.google.com"]


@pytest.fixture
def cache_clock(monkeypatch):
    """The seconds by which keys age, for the test to set."""
    clock = SimpleNamespace(seconds=0, monotonic=lambda: clock.seconds)
    monkeypatch.setattr(signing_keys, "time", clock)
    return clock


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


def test_a_token_that_another_app_shares_must_have_been_issued_to_ours(nobody, provider, settings):
    settings.OIDC_PROVIDERS += [provider.entry | {"audience": ["web"]}]
    both = ["other", "spades"]

    for party in ("other", "third", ["spades"], 7):
        assert refusal(nobody, provider.token(aud=both, azp=party)) == REFUSED
    for audience, party in [(both, "spades"), (["spades", "web"], "web"), ("spades", "android")]:
        assert nobody.post("/auth/oidc", id_token=provider.token(aud=audience, azp=party))


def test_a_nonce_is_checked_if_it_is_sent_whether_plain_or_hashed(nobody, provider):
    hashed = sha256(b"a").hexdigest()
    wrong = [
        (None, "a"),
        ("a", "b"),
        ("a", "A"),
        ("a", "a "),
        (1, "1"),
        (hashed, "b"),
        ("a", hashed),
    ]
    for signed, sent in wrong:
        assert refusal(nobody, provider.token(nonce=signed), nonce=sent) == REFUSED
    for signed, sent in [("a", "a"), (None, None), ("the SDK's", None), (hashed, "a")]:
        assert nobody.post("/auth/oidc", id_token=provider.token(nonce=signed), nonce=sent)


@pytest.mark.parametrize("configured", [GOOGLE[:1], GOOGLE[1:], GOOGLE], ids=str)
def test_googles_two_names_are_one_issuer(nobody, provider, settings, configured):
    settings.OIDC_PROVIDERS = [provider.entry | {"issuer": name} for name in configured]

    for name in reversed(GOOGLE):
        ada = nobody.signed_in(nobody.post("/auth/oidc", id_token=provider.token(iss=name)))

    assert Player.objects.count() == 1
    assert [each["issuer"] for each in ada.all_of("/me/identities")] == GOOGLE[:1]
    assert nobody.get("/server")["oidc_issuers"] == GOOGLE[:1]
    assert refusal(nobody, provider.token(iss="http://accounts.google.com")) == REFUSED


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


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 300),
        ({"Cache-Control": "public, max-age=20000, must-revalidate"}, 20_000),
        ({"Cache-Control": "Max-Age=100", "Age": "40"}, 60),
        ({"Cache-Control": "max-age=31536000"}, 86_400),
        ({"Cache-Control": "max-age=soon"}, 300),
        ({"Cache-Control": "no-store"}, 0),
    ],
    ids=str,
)
def test_a_withdrawn_key_works_for_as_long_as_cache_control_says(
    nobody, provider, cache_clock, headers, seconds
):
    provider.headers, old = headers, provider.token()
    nobody.post("/auth/oidc", id_token=old)
    provider.rotate()

    cache_clock.seconds = seconds - 1
    assert nobody.post("/auth/oidc", id_token=old)
    cache_clock.seconds = seconds
    assert refusal(nobody, old) == REFUSED


def test_known_keys_serve_for_a_day_while_their_server_is_down(nobody, provider, cache_clock):
    nobody.post("/auth/oidc", id_token=provider.token())
    provider.answer = (500, "")

    for cache_clock.seconds in (301, 86_400):
        assert nobody.post("/auth/oidc", id_token=provider.token())
    cache_clock.seconds = 86_400 + 300
    assert refusal(nobody, provider.token()) == UNAVAILABLE


def test_the_key_server_is_told_who_asks(nobody, provider):
    nobody.post("/auth/oidc", id_token=provider.token())

    assert provider.asked_with["User-Agent"] == f"spades-api/{nobody.get('/server')['version']}"


def test_unknown_keys_cause_only_so_many_fetches(nobody, provider):
    for number in range(signing_keys.FETCHES_A_MINUTE + 5):
        assert refusal(nobody, provider.token(kid=str(number))) == REFUSED

    assert provider.fetches == signing_keys.FETCHES_A_MINUTE


def test_a_broken_key_server_is_a_503_until_it_is_mended(nobody, provider):
    unusable = json.dumps({"keys": [{"kty": "EC"}]})
    bodies = ["<html>", "[]", "{}", '{"keys": [1]}', '{"keys": [{"kty": []}]}', unusable]
    for provider.answer in [(500, ""), (404, ""), (302, ""), *((200, each) for each in bodies)]:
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

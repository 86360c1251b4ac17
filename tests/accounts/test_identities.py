"""Whose account an identity opens, and linking one."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from clubs.accounts import id_tokens
from clubs.models import IdempotencyKey, Identity, Player
from common import limits
from tests.api.world import PASSWORD, everything_stored

REFUSED = (401, "invalid_credentials")
FORBIDDEN = (403, "forbidden")


@pytest.fixture
def enter(provider):
    def enter(caller, subject="ada", **more):
        answer = caller.post("/auth/oidc", id_token=provider.token(subject), **more)
        return caller.signed_in(answer)

    return enter


def linking(provider, subject="ada", password=PASSWORD):
    return "POST", "/me/identities", {"id_token": provider.token(subject), "password": password}


def test_an_identity_is_one_registered_player_with_no_password(nobody, enter, provider):
    ada = enter(nobody, display_name="Ada")

    again = enter(nobody, display_name="Another name")

    assert again.player == ada.player == ada.get("/me")
    wanted = {"display_name": "Ada", "username": None, "email": None, "guest": False}
    assert wanted.items() <= ada.player.items()
    assert again.token != ada.token
    [identity] = ada.all_of("/me/identities")
    assert (identity["issuer"], identity["subject"]) == (provider.issuer, "ada")
    assert ada.post("/queue", rated=True)["status"] == "waiting"
    assert enter(nobody, "ADA").id != ada.id


def test_a_tokens_email_and_name_are_not_used(nobody, provider, eve):
    Player.objects.update(email="eve@example.com")
    token = provider.token(email="eve@example.com", email_verified=True, name="Eve Curie")

    player = nobody.post("/auth/oidc", id_token=token)["player"]

    assert (player["id"] != eve.id, player["email"]) == (True, None)
    assert "Curie" not in repr(everything_stored())


def test_a_new_identity_makes_a_guest_registered_and_nothing_merges(ada, bo, enter):
    game = ada.solo()

    assert enter(ada).player == ada.player | {"guest": False}
    assert enter(bo).id == ada.id

    assert ada.get(game)
    assert bo.get("/me") == bo.player


def test_a_token_alone_adds_no_way_in_to_a_registered_account(
    nobody, eve, ada, enter, provider, mailbox
):
    bo = enter(nobody, "bo")
    for registered in (eve, bo):
        assert enter(registered, f"thief of {registered.id}").id != registered.id
    before = everything_stored()

    assert eve.refusal(*linking(provider, password="wrong")) == REFUSED
    for caller in (ada, bo):
        assert caller.refusal(*linking(provider)) == FORBIDDEN
        email = {"email": "thief@example.com", "password": PASSWORD}
        assert caller.refusal("POST", "/me/email", email) == FORBIDDEN
    passwords = {"old_password": "!", "new_password": PASSWORD}
    assert bo.refusal("POST", "/auth/password", passwords) == FORBIDDEN
    login = {"username": "thief", "password": PASSWORD}
    assert bo.refusal("POST", "/auth/register", login) == (409, "already_registered")
    assert everything_stored() == before


def test_a_linked_identity_signs_in_until_it_is_unlinked(nobody, eve, enter, provider):
    linked = eve.send(*linking(provider)).json()

    assert eve.send(*linking(provider)).json() == linked
    assert eve.all_of("/me/identities") == [linked]
    assert enter(nobody).player == eve.player
    eve.delete(f"/me/identities/{linked['id']}")
    assert enter(nobody).id != eve.id
    assert eve.refusal(*linking(provider)) == (409, "identity_taken")


def test_the_last_way_in_stays(nobody, enter):
    ada = enter(nobody)
    [only] = ada.all_of("/me/identities")

    assert ada.refusal("DELETE", f"/me/identities/{only['id']}") == (409, "last_way_in")
    assert enter(nobody).id == ada.id


def test_a_key_stores_nothing_of_the_password_and_checks_it_outside_its_transaction(
    eve, provider, monkeypatch
):
    verify, depths, key = id_tokens.verify, [], {"Idempotency-Key": "k"}

    def noted(**token):
        depths.append(len(connection.atomic_blocks))
        return verify(**token)

    monkeypatch.setattr(id_tokens, "verify", noted)
    linked = eve.send(*linking(provider), headers=key).json()
    eve.post("/auth/password", old_password=PASSWORD, new_password="king of trumps")

    assert eve.send(*linking(provider, password="king of trumps"), headers=key).json() == linked
    assert depths == [len(connection.atomic_blocks)] * 2
    assert IdempotencyKey.objects.count() == 1


def test_a_suspended_account_stays_shut_and_a_deleted_one_frees_its_identity(
    nobody, enter, provider
):
    ada = enter(nobody)
    Player.objects.update(is_active=False)
    assert nobody.refusal("POST", "/auth/oidc", {"id_token": provider.token()}) == REFUSED
    Player.objects.update(is_active=True)

    ada.delete("/me")

    assert not Identity.objects.exists()
    assert enter(nobody).id != ada.id


def test_only_a_new_player_counts_as_a_sign_up(nobody, ada, enter, provider, settings, monkeypatch):
    settings.RATE_LIMITS, settings.REDIS_URL = True, ""
    monkeypatch.setattr(limits, "SIGN_UPS", replace(limits.SIGN_UPS, what=ada.id, most=1))

    enter(nobody, "bo"), enter(nobody, "bo"), enter(ada, "ada")

    body = {"id_token": provider.token("cy")}
    assert nobody.refusal("POST", "/auth/oidc", body) == (429, "rate_limited")


@pytest.mark.django_db(transaction=True)
def test_first_sign_ins_that_race_make_one_player(nobody, enter):
    def once(_):
        try:
            return enter(nobody).id
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        ids = set(threads.map(once, range(6)))

    assert ids == {str(Player.objects.get().pk)}


def test_a_feature_without_its_setting_is_off_and_says_so(nobody, eve):
    assert nobody.get("/server") | {"version": ""} == {
        "version": "",
        "sign_in": ["guest", "password", "oidc"],
        "email": False,
        "oidc_issuers": [],
    }
    off = {
        "/auth/oidc": ({"id_token": "x"}, "SPADES_OIDC_PROVIDERS"),
        "/me/identities": ({"id_token": "x", "password": PASSWORD}, "SPADES_OIDC_PROVIDERS"),
        "/me/email": ({"email": "eve@example.com", "password": PASSWORD}, "SPADES_EMAIL_URL"),
        "/auth/email/confirm": ({"code": "x"}, "SPADES_EMAIL_URL"),
        "/auth/reset": ({"email": "eve@example.com"}, "SPADES_EMAIL_URL"),
    }
    for path, (body, setting) in off.items():
        problem = eve.send("POST", path, body).json()
        assert (problem["status"], problem["code"]) == FORBIDDEN
        assert setting in problem["detail"]

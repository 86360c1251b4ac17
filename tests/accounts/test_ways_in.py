"""Adding ways in to an account with an identity's token, and what takes them away."""

import time

import pytest

from games import hooks
from tests.accounts.mails import EVE
from tests.api.world import PASSWORD, everything_stored
from tests.support.outbox import send_due

REFUSED = (401, "invalid_credentials")
NEW_PASSWORD = "king of trumps"


@pytest.fixture
def ida(nobody, provider):
    """An account that came from the identity `ida`."""
    return nobody.signed_in(nobody.post("/auth/oidc", id_token=provider.token("ida")))


@pytest.fixture
def proof(provider):
    return lambda subject="ida", **claims: provider.token(subject, **claims)


def subjects(identities):
    return [each["subject"] for each in identities]


def test_an_account_from_an_identity_adds_a_password_and_an_email(nobody, ida, proof, mailbox):
    registered = ida.post("/auth/register", username="ida", password=PASSWORD, proof=proof())

    assert registered == {"token": ida.token, "player": ida.player | {"username": "ida"}}
    ida.post("/auth/password", new_password=NEW_PASSWORD, proof=proof())
    assert (
        nobody.post("/auth/login", username="ida", password=NEW_PASSWORD)["player"]["id"] == ida.id
    )
    ida.post("/me/email", email=EVE, proof=proof())
    send_due()
    ida.post("/auth/email/confirm", code=mailbox.code(EVE))
    again = {"username": "other", "password": PASSWORD, "proof": proof()}
    assert ida.refusal("POST", "/auth/register", again) == (409, "already_registered")


def test_an_account_from_an_identity_moves_to_another(nobody, ida, proof):
    ida.post("/me/identities", id_token=proof("second"), proof=proof())
    first, _ = ida.all_of("/me/identities")

    ida.delete(f"/me/identities/{first['id']}")

    assert nobody.post("/auth/oidc", id_token=proof("second"))["player"] == ida.player


def test_a_proof_is_a_fresh_token_of_the_accounts_own_identity(nobody, ida, ada, proof, mailbox):
    nobody.post("/auth/oidc", id_token=proof("bo"))
    requests = {
        "/auth/register": {"username": "ida", "password": PASSWORD},
        "/auth/password": {"new_password": PASSWORD},
        "/me/identities": {"id_token": proof("second")},
        "/me/email": {"email": EVE},
    }
    bad = [proof("bo"), proof("second"), proof(iat=int(time.time()) - 310), proof(iat=None)]
    before = everything_stored()

    for path, body in requests.items():
        for each in [*bad, "nonsense"]:
            assert ida.refusal("POST", path, body | {"proof": each}) == REFUSED, path
        assert ida.refusal("POST", path, body | {"proof": 7}) == (400, "invalid")
        assert ida.refusal("POST", path, body)[1] in ("invalid", "already_registered")
        assert ada.refusal("POST", path, body | {"proof": proof()}) == (403, "forbidden")
        assert nobody.refusal("POST", path, body | {"proof": proof()})[0] == 401
    for path in ("/auth/password", "/me/email"):  # which need a username first
        assert ida.refusal("POST", path, requests[path] | {"proof": proof()}) == (403, "forbidden")
    assert everything_stored() == before


def test_a_reset_by_mail_unlinks_what_the_old_password_linked(nobody, eve, proof, mails, mailbox):
    mails.set_email(eve)
    eve.post("/me/identities", id_token=proof("linked"), password=PASSWORD)
    nobody.post("/auth/reset", email=EVE)
    send_due()
    words = mailbox.mails[0][1].get_content()

    done = nobody.post("/auth/reset/confirm", code=mailbox.code(EVE), new_password=NEW_PASSWORD)

    assert nobody.post("/auth/oidc", id_token=proof("linked"))["player"]["id"] != eve.id
    assert subjects(done["unlinked"]) == ["linked"]
    assert "unlinks" in words


def test_a_reset_by_mail_follows_a_chain_of_links_and_spares_the_rest(nobody, ida, proof, mails):
    ida.post("/auth/register", username="ida", password=PASSWORD, proof=proof())
    mails.set_email(ida)
    ida.post("/me/identities", id_token=proof("own"), proof=proof())
    ida.post("/me/identities", id_token=proof("first"), password=PASSWORD)
    ida.post("/me/identities", id_token=proof("second"), proof=proof("first"))

    done = nobody.post("/auth/reset/confirm", code=mails.to_reset(), new_password=NEW_PASSWORD)

    assert subjects(done["unlinked"]) == ["first", "second"]
    assert subjects(nobody.signed_in(done).all_of("/me/identities")) == ["ida", "own"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/auth/logout", {"everywhere": True}),
        ("/auth/password", {"old_password": PASSWORD, "new_password": NEW_PASSWORD}),
    ],
)
def test_signing_out_everywhere_ends_the_identity_tokens_issued_so_far(
    nobody, eve, proof, path, body
):
    now = int(time.time())
    linking, unused = proof(), proof(iat=now - 2)
    eve.post("/me/identities", id_token=linking, password=PASSWORD)
    used = [proof(), proof(iat=None), proof(iat=now + 50)]
    for each in used:
        nobody.post("/auth/oidc", id_token=each)

    eve.post(path, **body)

    for each in (linking, unused, *used):
        assert nobody.refusal("POST", "/auth/oidc", {"id_token": each}) == REFUSED
    for fresh in (proof(), proof(iat=None)):
        for _ in range(2):
            back = nobody.signed_in(nobody.post("/auth/oidc", id_token=fresh))
    assert back.id == eve.id
    change = {"new_password": PASSWORD, "proof": used[0]}
    assert back.refusal("POST", "/auth/password", change) == REFUSED


def test_signing_one_device_out_ends_no_identity_token(nobody, proof):
    token = proof()
    ida = nobody.signed_in(nobody.post("/auth/oidc", id_token=token))

    ida.post("/auth/logout")

    assert nobody.post("/auth/oidc", id_token=token)["player"] == ida.player


def test_the_operator_hears_which_identities_a_deleted_account_had(ida, provider, monkeypatch):
    heard = []

    class Listener(hooks.Listener):
        def hear(self, *news):
            heard.append(news)

    monkeypatch.setattr(hooks, "REGISTERED", [Listener()])

    ida.delete("/me")

    identities = [{"issuer": provider.issuer, "subject": "ida"}]
    assert heard == [
        ("player.deleted", {"player": ida.id, "external_id": None, "identities": identities})
    ]

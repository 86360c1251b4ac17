"""What the migrations make of accounts that were stored before visits were noted."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from clubs.models import Identity, MailCode, Player
from games.people.pruning import prune
from tests.api.world import PASSWORD

GOOGLE, BARE = "https://accounts.google.com", "accounts.google.com"


@pytest.fixture(scope="module")
def migrate():
    """The step changes no table, so it can be run again on rows in their old form."""
    name = "0008_restate_accounts"
    steps = import_module(f"clubs.migrations.{name}").Migration.operations
    apps = MigrationLoader(None).project_state(("clubs", name)).apps
    return lambda: [step.code(apps, connection) for step in steps]


@pytest.fixture
def google(settings, provider):
    settings.OIDC_PROVIDERS = [provider.entry | {"issuer": GOOGLE}]
    return lambda subject, issuer=GOOGLE: {"id_token": provider.token(subject, iss=issuer)}


def stored(caller, issuer, subject):
    Player.objects.filter(pk=caller.id, username=None).update(from_identity=True)
    Identity.objects.create(player_id=caller.id, issuer=issuer, subject=subject)


def test_a_guest_of_any_age_gets_thirty_days(migrate, ada, clock):
    Player.objects.update(created_at=timezone.now() - timedelta(days=400))

    migrate()

    assert prune(dry_run=True)["guests"] == 0
    clock.advance(days=31)
    assert prune(dry_run=True)["guests"] == 1


def test_googles_bare_name_becomes_the_full_one(migrate, nobody, ada, eve, google):
    stored(ada, BARE, "ada")
    stored(eve, BARE, "eve"), stored(eve, GOOGLE, "eve")

    migrate()

    rows = Identity.objects.order_by("subject").values_list("issuer", "subject", "by_password")
    assert list(rows) == [(GOOGLE, "ada", False), (GOOGLE, "eve", True)]
    assert nobody.post("/auth/oidc", **google("ada"))["player"]["id"] == ada.id


def test_of_one_persons_two_accounts_the_older_opens_and_neither_is_lost(
    migrate, nobody, ada, bo, google
):
    def opened():
        answers = [nobody.post("/auth/oidc", **google("7", name)) for name in (GOOGLE, BARE)]
        return {each["player"]["id"] for each in answers}

    stored(ada, BARE, "7"), stored(bo, GOOGLE, "7")

    migrate()

    assert opened() == {ada.id}
    bo.post("/auth/register", username="bo", password=PASSWORD, proof=google("7")["id_token"])
    ada.delete("/me")
    assert opened() == {bo.id}


def test_an_account_with_no_password_goes_before_an_older_one_that_has(
    migrate, nobody, eve, ada, google
):
    stored(eve, GOOGLE, "7"), stored(ada, BARE, "7")

    migrate()

    assert nobody.post("/auth/oidc", **google("7"))["player"]["id"] == ada.id


def test_an_address_becomes_the_mailbox_that_confirmed_it(migrate, db):
    outcomes = {
        "ada@straße.example": "ada@strasse.example",
        "bo@xn--bcher-kva.example": "bo@bücher.example",
        "cy@bücher.example": "cy@bücher.example",
        "cy@xn--bcher-kva.example": None,
        "dee@xn--strae-oqa.example": "dee@straße.example",
        "eve@\u2603.example": "eve@xn--n3h.example",
        "fay@example.com": "fay@example.com",
    }
    for email in outcomes:
        Player.objects.create(display_name=email, email=email)
    MailCode.objects.create(email="gil@straße.example", expires_at=timezone.now())

    migrate()

    assert dict(Player.objects.values_list("display_name", "email")) == outcomes
    assert MailCode.objects.get().email == "gil@strasse.example"

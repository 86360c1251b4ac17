"""Guests, accounts and tokens."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from clubs.models import Player
from tests.api.world import PASSWORD, everything_stored, register

SIGNED_OUT = (401, "not_authenticated")


def log_in(nobody, username="ada", password=PASSWORD):
    return nobody.signed_in(nobody.post("/auth/login", username=username, password=password))


@pytest.mark.parametrize("body", [b"", b"{}", b'{"display_name": null}'])
def test_a_guest_needs_no_fields(nobody, body):
    guest = nobody.signed_in(nobody.send("POST", "/auth/guest", content=body).json())

    assert guest.get("/me") == guest.player
    assert (guest.player["guest"], guest.player["username"]) == (True, None)
    assert guest.player["display_name"].startswith("Guest ")


@pytest.mark.parametrize("name", ["<b>Ada</b>", "'; DROP TABLE--", "李 é", "👩‍👩‍👧", "x" * 64])
def test_a_name_is_kept_as_typed(ada, name):
    assert ada.patch("/me", display_name=f" {name} ")["display_name"] == name
    assert ada.patch("/me")["display_name"] == name


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "a\u202eb", "\u200b", "\u3164", "x" * 65])
def test_a_name_must_be_one_visible_line(ada, name):
    assert ada.refusal("PATCH", "/me", {"display_name": name}) == (400, "invalid")
    assert ada.refusal("POST", "/clubs", {"name": name}) == (400, "invalid")


def test_others_see_only_an_id_and_the_present_name(ada, bo, club):
    game = register(ada, "ada").solo(club=club["id"])
    ada.patch("/me", display_name="Ada L.")

    assert bo.get(game)["seats"]["south"]["player"] == {
        "id": ada.id,
        "display_name": "Ada L.",
        "tag": ada.player["tag"],
        "metadata": {},
    }


def test_registering_makes_an_account(nobody):
    ada = register(nobody, "Ada")

    assert ada.get("/me") == {
        "tag": ada.id[:4].upper(),
        "id": ada.id,
        "display_name": "Ada",
        "username": "Ada",
        "guest": False,
        "email": None,
        "metadata": {},
        "name_locked": False,
    }


def test_registering_upgrades_a_guest_with_their_games_and_clubs(nobody, ada, club):
    game = ada.solo()

    register(ada, "lovelace")

    back = log_in(nobody, "lovelace")
    assert back.player == ada.player | {"username": "lovelace", "guest": False} == ada.get("/me")
    assert back.get(game)["you"]["seat"] == "south"
    assert back.all_of("/clubs") == [club]
    again = {"username": "other", "password": PASSWORD}
    assert ada.refusal("POST", "/auth/register", again) == (409, "already_registered")


def test_a_dead_token_does_not_register_a_stranger_in_the_guests_place(ada):
    ada.post("/auth/logout")

    body = {"username": "ada", "password": PASSWORD}
    assert ada.refusal("POST", "/auth/register", body) == SIGNED_OUT


def test_usernames_ignore_letter_case(nobody, bo):
    ada = register(nobody, "Ada")
    taken = {"username": "aDA", "password": PASSWORD}

    assert log_in(nobody, "ADA").id == ada.id
    assert nobody.refusal("POST", "/auth/register", taken) == (409, "username_taken")
    assert bo.refusal("POST", "/auth/register", taken) == (409, "username_taken")
    assert bo.get("/me")["guest"]


@pytest.mark.parametrize(
    ("field", "text"),
    [("username", text) for text in ("a b", "ádá", "a" * 65)]
    + [("password", text) for text in ("short", "password", "8675309123", "p" * 257)],
)
def test_a_poor_username_or_password_is_named(nobody, field, text):
    body = {"username": "ada", "password": PASSWORD, field: text}

    problem = nobody.send("POST", "/auth/register", body).json()

    assert [error["field"] for error in problem["errors"]] == [field]


def test_a_wrong_login_does_not_say_which_half_was_wrong(nobody):
    register(nobody, "ada")

    wrong, unknown = (
        nobody.send("POST", "/auth/login", {"username": name, "password": password})
        for name, password in [("ada", f" {PASSWORD}"), ("eve", PASSWORD)]
    )

    assert (wrong.status_code, wrong.json()["code"]) == (401, "invalid_credentials")
    assert wrong.content == unknown.content


def test_no_secret_is_stored(nobody):
    ada = register(nobody, "ada")

    stored = repr(everything_stored())

    assert "'ada'" in stored
    assert ada.token not in stored
    assert PASSWORD not in stored


def test_a_token_lasts_until_it_is_revoked(ada, clock):
    clock.advance(days=3650)

    assert ada.get("/me")["id"] == ada.id


@pytest.mark.parametrize("everywhere", [False, True])
def test_logging_out(nobody, bo, everywhere):
    phone, laptop = register(nobody, "ada"), log_in(nobody)

    phone.post("/auth/logout", everywhere=everywhere)

    assert phone.refusal("GET", "/me") == SIGNED_OUT
    assert laptop.send("GET", "/me").status_code == (401 if everywhere else 200)
    assert bo.get("/me")["id"] == bo.id


def test_a_new_password_signs_the_other_devices_out(nobody):
    phone, laptop = register(nobody, "ada"), log_in(nobody)

    phone.post("/auth/password", old_password=PASSWORD, new_password="king of trumps")

    assert laptop.refusal("GET", "/me") == SIGNED_OUT
    assert phone.get("/me") == log_in(nobody, password="king of trumps").player
    old = {"username": "ada", "password": PASSWORD}
    assert nobody.refusal("POST", "/auth/login", old) == (401, "invalid_credentials")


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [("wrong", "king of trumps", (401, "invalid_credentials")), (PASSWORD, "x", (400, "invalid"))],
)
def test_a_refused_password_change_changes_nothing(nobody, old, new, refusal):
    phone, _laptop = register(nobody, "ada"), log_in(nobody)
    before = everything_stored()

    body = {"old_password": old, "new_password": new}
    assert phone.refusal("POST", "/auth/password", body) == refusal
    assert everything_stored() == before


def test_a_deactivated_player_is_shut_out(nobody):
    ada = register(nobody, "ada")

    Player.objects.update(is_active=False)

    assert ada.refusal("GET", "/me") == SIGNED_OUT
    body = {"username": "ada", "password": PASSWORD}
    assert nobody.refusal("POST", "/auth/login", body) == (401, "invalid_credentials")


def test_a_ticket_is_reusable_until_it_expires(nobody, ada, clock):
    issued = ada.post("/auth/stream-ticket")
    expiry = datetime.fromisoformat(issued["expires_at"])
    assert (expiry - timezone.now()).total_seconds() <= 120

    for seconds, status in [(-60, 200), (-1, 200), (30, 401)]:
        clock.moment = expiry + timedelta(seconds=seconds)
        answer = nobody.send("GET", "/me/stream", params={"ticket": issued["ticket"]})
        assert answer.status_code == status


def test_a_ticket_dies_with_its_token(nobody):
    phone, laptop = register(nobody, "ada"), log_in(nobody)
    dead, alive = (each.post("/auth/stream-ticket")["ticket"] for each in (phone, laptop))

    phone.post("/auth/logout")

    assert nobody.refusal("GET", "/me/stream", params={"ticket": dead}) == SIGNED_OUT
    assert nobody.send("GET", "/me/stream", params={"ticket": alive}).status_code == 200

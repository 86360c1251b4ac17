"""Which new names are allowed, and which ways there are to get an account."""

import pytest

from clubs.models import BarredWord, Player
from tests.admin.desk import Desk
from tests.api.world import PASSWORD, register
from tests.support.boards import in_days

pytestmark = pytest.mark.once

REFUSED = [
    *("Admin", "the MODERATOR", "SpadesStaff", "Bot", "East Bot 3", "adm1n", "a.d.m.i.n"),
    *(
        "Ädmín",
        "\u0410dmin",
        "\uff21dmin",
        "ADM\u0399N",
        "adrnin",
        "\u1d00\u1d05\u1d0d\u026a\u0274",
    ),
    *("see http://x", "www.cheats", "cheats.com", "cheats dot com", "t.me/cheats", "x\u3002com"),
    *("Toad", "big toad", "T0AD", "t o a d", "BigToad99", "TÖAD", "t\u043ead", "toad!", "OldNewt"),
]
ALLOWED = [
    *("Toadstool", "Badminton", "Abbot", "Robot", "Bo T", "Stafford", "Scunthorpe", "Nazir"),
    *("ada.lovelace", "J.R. Smith", "Zoë", "李明", "Борис", "محمد", "🦊", "1337", "Newton"),
]


@pytest.fixture
def listed(db):
    BarredWord.objects.get_or_create(word="nazi")
    BarredWord.objects.get_or_create(word="cunt")
    BarredWord.objects.bulk_create(BarredWord(word=each) for each in ("toad", "old newt"))


def refusal(caller, method, path, body):
    answer = caller.send(method, path, body)
    errors = answer.json().get("errors", ())
    return answer.status_code, [(each["field"], each["reason_code"]) for each in errors]


def test_disguises_fail_and_harmless_names_pass(ada, listed):
    answers = {
        name: ada.reason("PATCH", "/me", {"display_name": name}) for name in REFUSED + ALLOWED
    }

    assert answers == dict.fromkeys(REFUSED, (400, "name_not_allowed")) | dict.fromkeys(
        ALLOWED, (200, None)
    )


def test_every_way_to_choose_a_name_is_checked(nobody, operator, ada, club, provider, listed):
    named, login = {"display_name": "Toad"}, {"username": "eve", "password": PASSWORD}
    event = {"club": club["id"], "name": "Toad Cup", "closes_at": in_days(2)}
    cases = [
        (nobody, "POST", "/auth/guest", named, "display_name"),
        (nobody, "POST", "/auth/register", login | named, "display_name"),
        (nobody, "POST", "/auth/register", login | {"username": "admin"}, "username"),
        (nobody, "POST", "/auth/oidc", named | {"id_token": provider.token()}, "display_name"),
        (operator, "POST", "/service/players", named | {"external_id": "x"}, "display_name"),
        (operator, "PATCH", f"/service/players/{ada.id}", named, "display_name"),
        (ada, "POST", "/clubs", {"name": "Toad Hall"}, "name"),
        (ada, "PATCH", f"/clubs/{club['id']}", {"name": "cheats.com"}, "name"),
        (ada, "POST", "/tournaments", event, "name"),
    ]

    for *request, field in cases:
        assert refusal(*request) == (400, [(field, "name_not_allowed")]), request


def test_staff_keep_the_list_and_existing_names_stay(nobody):
    root, words = Desk("root", superuser=True), "/admin/clubs/barredword/"
    toad = nobody.guest("Toad")

    root.save(f"{words}add/", word="toad")

    assert "has that already" in root.save(f"{words}add/", word="TÖAD")
    assert nobody.reason("POST", "/auth/guest", {"display_name": "Toad"})[0] == 400
    assert toad.patch("/me", display_name="Toad")["display_name"] == "Toad"
    assert register(toad, "eve").player["display_name"] == "Toad"


def test_staff_may_say_that_they_are(ada):
    Player.objects.filter(pk=ada.id).update(is_staff=True)

    assert ada.patch("/me", display_name="Ada (staff)")["display_name"] == "Ada (staff)"


@pytest.mark.parametrize(
    "ways", [[], ["guest"], ["password"], ["oidc"], ["guest", "oidc"]], ids=str
)
def test_only_the_listed_ways_in_are_open(nobody, operator, provider, settings, ways):
    login = {"username": "eve", "password": PASSWORD}
    settings.SIGN_IN = ways
    requests = [
        ("guest", "/auth/guest", {}),
        ("password", "/auth/register", login),
        ("password", "/auth/login", login),
        ("oidc", "/auth/oidc", {"id_token": provider.token()}),
    ]

    for way, path, body in requests:
        status, reason = nobody.reason("POST", path, body)
        assert status < 300 if way in ways else (status, reason) == (403, "way_in_closed"), path
    assert nobody.get("/server")["sign_in"] == ways
    assert operator.post("/service/players", external_id="x")["guest"] is False

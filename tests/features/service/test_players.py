"""Players by the operator's own ids, with their tokens and metadata."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta

from django.db import connection

from clubs.models import Player
from tests.admin.desk import PLAYERS, Desk, page
from tests.api.world import everything_stored, register
from tests.support.client import Caller
from tests.support.operator import arrange, user, with_key
from tests.support.provider import shared_provider

FOX = {"avatar": "🦊", "badges": [1, {"gold": None}]}


def test_an_external_id_makes_one_registered_player(operator):
    asked = {"external_id": "U-1", "display_name": "Ann", "metadata": FOX}

    made = operator.send("POST", "/service/players", asked)
    again = operator.send("POST", "/service/players", asked | {"display_name": "Nan"})

    assert (made.status_code, again.status_code, again.json()) == (201, 200, made.json())
    assert made.json() | {"id": 0, "tag": 0, "created_at": 0} == asked | {
        **{"id": 0, "tag": 0, "created_at": 0, "username": None, "guest": False},
        **{"identities": [], "name_locked": False, "suspension": None, "rating": None},
    }
    assert operator.send("POST", "/service/players", {"external_id": "u-1"}).status_code == 201


def test_requests_that_race_make_one_player(transactional_db):
    key = with_key(Caller.in_process())

    def make(_):
        with closing(connection):
            return key.post("/service/players", external_id="same")["id"]

    with ThreadPoolExecutor(4) as threads:
        ids = set(threads.map(make, range(8)))

    assert ids == {str(Player.objects.get().pk)}


def test_a_player_is_found_by_each_way_in(operator, nobody, settings):
    provider = shared_provider()
    settings.OIDC_PROVIDERS = [provider.entry]
    ann, bo = user(operator, "Ann"), register(nobody, "Bo_1")
    ida = nobody.signed_in(nobody.post("/auth/oidc", id_token=provider.token("ida")))

    def found(**query):
        return [each["id"] for each in operator.all_of("/service/players", **query)]

    assert found(limit=2) == [ann.id, bo.id, ida.id]
    assert found(external_id="user-ann") == [ann.id]
    assert found(username="bO_1") == [bo.id]
    assert found(issuer=provider.issuer, subject="ida") == [ida.id]
    assert found(issuer=provider.issuer, subject="ann") == found(external_id="%") == []


def test_a_token_lasts_as_long_as_was_asked(operator, clock):
    ann = user(operator, "Ann")
    given = operator.post(f"/service/players/{ann.id}/tokens", seconds=60)
    brief = Caller(ann.http, given["token"])
    assert datetime.fromisoformat(given["expires_at"]) == clock.moment + timedelta(seconds=60)
    assert brief.get("/me")["id"] == ann.id

    clock.advance(seconds=60)
    assert brief.reason("GET", "/me") == (401, "bad_token")
    assert len(ann.all_of("/me/devices")) == 1
    clock.advance(days=30, seconds=-60)
    assert ann.reason("GET", "/me") == (401, "bad_token")


def test_taking_over_an_account_needs_the_scope_tokens(operator, nobody, ada):
    path, ann = f"/service/players/{ada.id}", user(operator, "Ann")
    assert operator.reason("POST", f"{path}/tokens") == (403, "no_external_id")

    weaker = with_key(nobody, "players")
    assert weaker.reason("PATCH", path, {"external_id": "ada"}) == (403, "needs_scope")
    taken = {"display_name": "Adah", "external_id": ann.player["external_id"]}
    assert operator.refusal("PATCH", path, taken) == (409, "external_id_taken")
    assert ada.get("/me")["display_name"] == "Ada"

    assert operator.patch(path, external_id="ada")["guest"] is False
    assert Caller(ada.http, operator.post(f"{path}/tokens")["token"]).get("/me")["id"] == ada.id


def test_a_player_who_becomes_staff_loses_the_tokens_that_a_key_gave(operator, nobody):
    eve, root = register(nobody, "eve"), Desk("root", superuser=True)
    operator.patch(f"/service/players/{eve.id}", external_id="eve")
    lent = Caller(eve.http, operator.post(f"/service/players/{eve.id}/tokens")["token"])

    root.save(page(PLAYERS, eve), is_staff="on")

    assert (lent.reason("GET", "/me"), eve.get("/me")["id"]) == ((401, "bad_token"), eve.id)


def test_everyone_sees_metadata_only_the_operator_writes_it_and_it_is_erased(operator, ada):
    ann = user(operator, "Ann", metadata={"avatar": "🦉"})
    game = arrange(operator, ann, ada)
    stale = ada.send("GET", game).headers["ETag"]

    operator.patch(f"/service/players/{ann.id}", metadata=FOX)

    view = ada.send("GET", game, headers={"If-None-Match": stale}).json()
    assert view["seats"]["south"]["player"]["metadata"] == FOX
    assert ada.get(f"/players/{ann.id}")["metadata"] == ann.get("/me")["metadata"] == FOX
    assert "🦊" in ann.send("GET", "/me/export").text
    assert "🦊" not in ada.send("GET", f"{game}/events").text
    assert ann.refusal("PATCH", "/me", {"metadata": {}}) == (400, "invalid")

    operator.delete(f"/service/players/{ann.id}")

    assert ada.get(game)["seats"]["south"]["player"]["metadata"] == {}
    assert [word for word in ("🦊", "user-ann") if word in str(everything_stored())] == []
    assert user(operator, "Ann").id != ann.id


def test_a_locked_name_stops_the_player_and_not_the_operator(operator):
    ann = user(operator, "Ann")

    operator.patch(f"/service/players/{ann.id}", name_locked=True)

    assert ann.reason("PATCH", "/me", {"display_name": "Nan"}) == (403, "name_locked")
    assert operator.patch(f"/service/players/{ann.id}", display_name="Annie")["name_locked"]
    assert ann.get("/me")["display_name"] == "Annie"


def test_reports_are_listed_and_closed(operator, ada, bo, cy):
    first, second = (ada.post("/reports", player=each.id, reason="name")["id"] for each in (bo, cy))

    closed = operator.post(f"/service/reports/{first}/close", note="Renamed")

    assert (closed["status"], closed["closing_note"], closed["name"]) == ("closed", "Renamed", "Bo")
    assert operator.post(f"/service/reports/{first}/close", note="Again") == closed
    assert operator.all_of("/service/reports", status="closed") == [closed]
    assert [each["id"] for each in operator.all_of("/service/reports", status="open")] == [second]

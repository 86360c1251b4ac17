import json
import re

import pytest

from clubs.models import MailCode, Player, Token
from games.models import Event, Game
from tests.api.world import PASSWORD, SHORT, to_play
from tests.support.play import game_id, play_until
from tests.support.quick import play_on

CARD = re.compile(r'"(?:[2-9TJQKA][CDHS]|[BL]J)"')


def test_devices_are_listed_newest_first_and_signed_out_one_by_one(nobody, eve, ada):
    phone = nobody.signed_in(nobody.post("/auth/login", username="eve", password=PASSWORD))

    newer, older = eve.all_of("/me/devices", limit=1)

    assert (newer["current"], older["current"]) == (False, True)
    assert phone.all_of("/me/devices")[0] == newer | {"current": True}
    assert ada.refusal("DELETE", f"/me/devices/{newer['id']}") == (404, "not_found")
    eve.delete(f"/me/devices/{newer['id']}")
    assert phone.refusal("GET", "/me") == (401, "not_authenticated")
    assert eve.all_of("/me/devices") == [older]


@pytest.mark.parametrize("route", ["/auth/register", "/auth/oidc"])
def test_a_guest_who_registers_is_still_one_device(ada, provider, route):
    body = (
        {"id_token": provider.token()}
        if "oidc" in route
        else {"username": "ada", "password": PASSWORD}
    )
    before = ada.all_of("/me/devices")

    registered = ada.signed_in(ada.post(route, **body))

    assert registered.all_of("/me/devices") == before
    registered.post("/auth/logout")
    assert ada.refusal("GET", "/me") == (401, "not_authenticated")


def test_an_export_holds_the_account_and_none_of_its_secrets(eve, bo, provider, mailbox):
    identity = eve.post("/me/identities", id_token=provider.token(), password=PASSWORD)
    eve.post("/me/email", email="eve@example.com", password=PASSWORD)
    club = eve.found_club(bo)
    table, code = eve.table()
    invite = eve.post(f"{table}/invites", player=bo.id)
    ticket = eve.post("/queue")

    answer = eve.send("GET", "/me/export")

    held = answer.json()
    assert answer.headers["Content-Disposition"].startswith("attachment; filename=")
    assert eve.player.items() <= held["player"].items()
    assert (held["identities"], held["devices"]) == ([identity], eve.all_of("/me/devices"))
    assert [each["email"] for each in held["unconfirmed_emails"]] == ["eve@example.com"]
    assert [(each["id"], each["role"]) for each in held["clubs"]] == [(club["id"], "owner")]
    assert (held["invites"], held["stats"]) == ([invite], eve.get("/me/stats"))
    assert ticket.items() <= held["tickets"][0].items()
    hashes = [
        Player.objects.get(pk=eve.id).password,
        Token.objects.get(player=eve.id).digest,
        MailCode.objects.get().credentials,
    ]
    for secret in (eve.token, club["join_code"], code, *hashes):
        assert secret not in answer.text
    assert "eve@" not in bo.send("GET", "/me/export").text


def test_an_export_has_the_players_own_blocks_and_reports_and_nobody_elses(ada, bo, cy):
    ada.put(f"/me/blocks/{bo.id}")
    ada.post("/reports", player=bo.id, reason="abuse", note="Rude.")
    cy.put(f"/me/blocks/{ada.id}")
    cy.post("/reports", player=ada.id, reason="cheating", note="Too lucky.")

    held = ada.get("/me/export")

    assert [each["blocked"] for each in held["blocks"]] == [bo.id]
    assert [(each["player"], each["note"]) for each in held["reports"]] == [(bo.id, "Rude.")]
    assert not re.search(f"{cy.id}|lucky|cheating", json.dumps(held))


def test_an_export_has_the_players_own_moves_once_a_game_is_over(ada):
    game = ada.solo(rules=SHORT)
    view = play_until(game, [ada], to_play)
    ada.post(f"{game}/plays", card=view["you"]["legal_cards"][0])
    assert not CARD.search(ada.send("GET", "/me/export").text)

    play_on(game, lambda state: state.over)
    held = ada.get("/me/export")

    [exported], [figures] = held["games"], held["game_figures"]
    events = ada.all_of(f"{game}/events", limit=1000)
    assert exported["events"] == [each for each in events if each["data"].get("seat") == "south"]
    assert ada.all_of("/games")[0].items() <= exported.items()
    assert (figures["game"], figures["games"]) == (exported["id"], 1)


def test_a_damaged_log_does_not_stop_an_export(ada):
    game = ada.solo()
    ada.post(f"{game}/leave")
    seq = Game.objects.get().version + 1
    Event.objects.create(
        game_id=game_id(game), seq=seq, type="nonsense", at="2026-01-01T00:00Z", data={}
    )
    Game.objects.update(version=seq)
    Game.objects.get().sitters.update(until_seq=None)

    assert [each["events"] for each in ada.get("/me/export")["games"]] == [None]

"""Each refusal, and each entry of `errors`, says why in a code and its parameters."""

import ast

import pytest

from common.reasons import REASONS
from common.refusals import REFUSALS
from tests.support.server import ROOT

pytestmark = pytest.mark.once

NOBODY = "00000000-0000-4000-8000-000000000000"
BID, PLAY = "POST /games/{bidding}/bids", "POST /games/{bidding}/plays"
PASS, REGISTER = "POST /games/{bidding}/passes", "POST /auth/register"
CLASH = {"rules": {"jjdd": True, "jokers": False}}


def account(**fields):
    return {"username": "eve", "password": "queen of hearts"} | fields


#: The request and its body; then the first error's field, code, reason and parameters.
CASES = [
    (BID, {}, "tricks required required", {}),
    (BID, {"trick": 1}, "trick unknown unknown_field", {"fields": ["tricks", "blind", "turn"]}),
    (BID, {"tricks": None}, "tricks null null", {}),
    (BID, {"tricks": "3"}, "tricks invalid not_an_integer", {}),
    (BID, {"tricks": 14}, "tricks max_value too_high", {"max": 13}),
    (BID, {"tricks": 0, "blind": 1}, "blind invalid not_a_boolean", {}),
    (BID, {"tricks": 1, "blind": True}, "blind invalid only_nil_is_blind", {}),
    (PLAY, {"card": "1S"}, "card invalid not_a_card", {}),
    (PLAY, {"card": 1}, "card invalid not_a_string", {}),
    (PASS, {"cards": "AS"}, "cards not_a_list not_a_list", {}),
    (PASS, {"cards": ["AS"] * 53}, "cards max_length too_many", {"max": 52}),
    (PASS, {"cards": ["AS", "S" * 33]}, "cards.1 max_length too_long", {"max": 32}),
    ("POST /games/{bidding}/cut", {"text": "X"}, "text invalid bad_cut", {}),
    ("POST /games", {"rules": []}, "rules invalid not_an_object", {}),
    ("POST /games", {"club": "mine"}, "club invalid not_an_id", {}),
    ("POST /games", {"mode": "duo"}, "club invalid duo_needs_club", {}),
    ("POST /games", CLASH, "rules.jjdd invalid rules_conflict", {"options": ["jjdd", "jokers"]}),
    (
        "POST /games",
        {"rules": {"target_score": 1}},
        "rules.target_score min_value too_low",
        {"min": 100},
    ),
    (
        "GET /games/{waiting}?sort=size",
        None,
        "sort invalid_choice not_a_choice",
        {"choices": ["suit", "rank"]},
    ),
    ("GET /games?cursor=x", None, "cursor invalid bad_cursor", {}),
    ("GET /games?limit=x", None, "limit invalid not_an_integer", {}),
    (
        "GET /games/{waiting}/replay?version=9",
        None,
        "version invalid no_such_version",
        {"min": 1, "max": 2},
    ),
    ("POST /auth/reset", {"email": "eve"}, "email invalid not_an_email", {}),
    ("POST /clubs", {"name": " "}, "name blank blank", {}),
    ("POST /clubs", {"name": "a\nb"}, "name invalid bad_character", {}),
    ("POST /clubs", {"name": "\u200b"}, "name invalid invisible_name", {}),
    (REGISTER, account(username="e ve"), "username invalid bad_username", {}),
    (REGISTER, account(password="a1"), "password invalid password_too_short", {"min": 8}),
    (REGISTER, account(password="password"), "password invalid password_too_common", {}),
    (REGISTER, account(password="7305918264"), "password invalid password_entirely_numeric", {}),
    ("PUT /me/blocks/{owner}", None, "player_id invalid yourself", {}),
    (
        "POST /games/{waiting}/invites",
        {"player": NOBODY, "seat": "east"},
        "seat invalid duo_partner_sits_north",
        {},
    ),
    (
        "POST /reports",
        lambda world: {"player": NOBODY, "reason": "name", "game": world["waiting"]},
        "game invalid player_not_in_game",
        {},
    ),
    (
        "POST /queue",
        {"preset": "whiz", "rated": True},
        "preset invalid preset_not_rated",
        {"choices": ["standard", "quick"]},
    ),
]


def test_each_kind_of_bad_field_has_its_reason_and_keeps_its_code(world):
    for request, body, words, params in CASES:
        method, path = request.format_map(world).split()
        caller = world.nobody if request == REGISTER else world.owner

        answer = caller.send(method, path, body(world) if callable(body) else body)

        assert answer.status_code == 400, (request, answer.text)
        error = answer.json()["errors"][0]
        said = f"{error['field']} {error['code']} {error['reason_code']}"
        assert (said, error["reason_params"]) == (words, params)
        assert answer.json()["reason_code"] == error["reason_code"]


def test_removed_locked_blocked_and_banned_are_told_apart(nobody, ada, bo, cy, outsider, club):
    game, code = ada.table()
    join = f"/tables/{code}/join"
    bo.post(join)
    ada.delete(f"{game}/players/{bo.id}")
    cy.put(f"/me/blocks/{ada.id}")
    ada.put(f"/me/blocks/{outsider.id}")
    ada.delete(f"/clubs/{club['id']}/members/{bo.id}?ban=true")

    assert bo.reason("POST", join) == (403, "removed")
    assert cy.reason("POST", join) == (403, "blocked")
    assert outsider.reason("POST", join) == (403, "not_welcome")
    assert bo.reason("POST", "/clubs/join", {"code": club["join_code"]}) == (403, "banned")
    ada.patch(game, locked=True)
    assert nobody.guest().reason("POST", join) == (403, "table_locked")


def test_only_the_blocker_hears_of_a_block(ada, bo, cy, club):
    bo.put(f"/me/blocks/{cy.id}")
    shared, code = ada.table()
    bo.post(f"/tables/{code}/join")
    asks = [
        (cy, "/queue", {"with": bo.id}, "not_welcome"),
        (bo, "/queue", {"with": cy.id}, "blocked"),
        (cy, f"{cy.duo(club)}/invites", {"player": bo.id}, "not_welcome"),
        (bo, f"{bo.duo(club)}/invites", {"player": cy.id}, "blocked"),
        (ada, f"{shared}/invites", {"player": cy.id}, "not_welcome"),
    ]

    for caller, path, body, reason in asks:
        answer = caller.send("POST", path, body)
        assert answer.json()["reason_code"] == reason
        assert ("block" in answer.text) == (reason == "blocked")


def test_every_reason_in_the_source_is_listed_and_every_listed_one_is_used():
    given = set()
    for package in ("spades_api", "games", "clubs", "common"):
        for file in (ROOT / package).rglob("*.py"):
            for call in ast.walk(ast.parse(file.read_text())):
                if getattr(getattr(call, "func", None), "id", "") in ("Problem", "Refusal"):
                    given |= {getattr(each, "value", "") for each in call.args[2:]}

    named = {each for each in given if isinstance(each, str)} - REASONS.keys()
    assert named | {"damaged"} == REFUSALS.keys()

"""Tables by code, through the API."""

import pytest

from clubs.models import Block
from games.repair.audit import audit_game
from tests.support import sse
from tests.support.play import game_id, play_until

SHORT = {"max_hands": 1}


def seats_of(view):
    return {seat: each["player"] and each["player"]["id"] for seat, each in view["seats"].items()}


def test_four_people_meet_by_a_code_and_play(ada, bo, cy, outsider):
    game, code = ada.table(rules=SHORT)
    view = ada.get(game)
    assert (view["status"], view["turn_seconds"], view["hints"]) == ("waiting", 30, False)
    assert (view["host"]["id"], view["rated"], view["club"]) == (ada.id, False, None)

    typed = f" {code[:3].lower()}-{code[3:]}"
    found = bo.get(f"/tables/{typed}")
    assert (found["game"], found["seats"]["south"]) == (view["id"], view["host"])
    assert bo.refusal("GET", game) == (404, "not_found")
    first = bo.post(f"/tables/{typed}/join")
    assert bo.post(f"/tables/{code}/join", seat="east") == first
    cy.post(f"/tables/{code}/join")
    view = outsider.post(f"/tables/{code}/join")

    assert seats_of(view) == {"south": ada.id, "north": bo.id, "west": cy.id, "east": outsider.id}
    assert (view["status"], view["code"]) == ("active", code)
    view = play_until(game, [ada, bo, cy, outsider])
    assert (view["end_reason"], view["code"]) == ("max_hands", None)
    assert view["ended_at"] == cy.get("/games")["results"][0]["ended_at"] is not None
    assert bo.refusal("GET", f"/tables/{code}") == (404, "not_found")
    assert cy.get("/me/stats")["games"] == 1
    assert audit_game(game_id(game)).ok


def test_a_seat_that_cannot_be_had(nobody, ada, bo, cy, outsider, club):
    game, code = ada.table()
    ada.post(f"{game}/invites", player=bo.id, seat="west")
    join = f"/tables/{code}/join"
    before = ada.get(game)

    assert cy.refusal("POST", join, {"seat": "south"}) == (409, "seat_taken")
    assert cy.refusal("POST", join, {"seat": "west"}) == (409, "seat_taken")
    assert ada.refusal("POST", f"{game}/sit", {"seat": "west"}) == (409, "seat_taken")
    assert cy.refusal("POST", "/tables/ZZZZZ%00/join") == (404, "not_found")
    assert ada.get(game) == before
    cy.post(join), outsider.post(join)
    assert nobody.guest().refusal("POST", join) == (409, "table_full")

    assert bo.post(join)["you"]["seat"] == "west"
    assert bo.all_of("/invites")[0]["status"] == "accepted"


def test_moving_leaving_and_the_next_host(ada, bo, cy):
    game, code = ada.table()
    bo.post(f"/tables/{code}/join"), cy.post(f"/tables/{code}/join")
    view = ada.post(f"{game}/sit", seat="east")
    assert (view["you"]["seat"], view["host"]["id"]) == ("east", ada.id)
    assert bo.refusal("POST", f"{game}/start") == (403, "forbidden")

    assert ada.post(f"{game}/leave")["you"] is None

    assert (ada.all_of("/games"), ada.refusal("GET", game)) == ([], (404, "not_found"))
    assert bo.get(f"{game}/replay", version=2)["host"]["display_name"] == "Ada"
    view = bo.post(f"{game}/start")
    assert [view["seats"][seat]["bot"] for seat in ("south", "east")] == [True, True]
    assert bo.refusal("POST", f"{game}/sit", {"seat": "east"}) == (409, "wrong_phase")
    assert audit_game(game_id(game)).ok


def test_a_removed_player_cannot_join_again(ada, bo, cy, club):
    game, code = ada.table()
    bo.post(f"/tables/{code}/join")
    assert bo.refusal("DELETE", f"{game}/players/{ada.id}") == (403, "forbidden")
    assert ada.refusal("DELETE", f"{game}/players/{cy.id}") == (404, "not_found")

    for _ in range(2):
        assert ada.send("DELETE", f"{game}/players/{bo.id}").status_code == 204

    assert bo.refusal("POST", f"/tables/{code}/join") == (403, "forbidden")
    assert ada.refusal("POST", f"{game}/invites", {"player": bo.id}) == (403, "forbidden")


def test_invites_to_a_table(ada, bo, cy, outsider, club):
    game, _ = ada.table()
    north, east = (
        ada.post(f"{game}/invites", **body)
        for body in ({"player": bo.id}, {"player": cy.id, "seat": "east"})
    )
    assert (north["seat"], north["club"], east["seat"]) == ("north", None, "east")
    assert (ada.get(game)["invites"], ada.get(game)["invite"]) in [
        ([north, east], None),
        ([east, north], None),
    ]
    assert bo.all_of("/invites") == [north]
    heard = sse.parse(bo.send("GET", "/me/stream").text.splitlines())
    assert [each.name for each in heard] == ["heartbeat", "invite"]
    assert ada.refusal("POST", f"{game}/invites", {"player": outsider.id}) == (422, "not_a_member")
    assert ada.refusal("POST", f"{game}/invites", {"player": bo.id}) == (409, "seat_held")

    assert cy.post(f"/invites/{east['id']}/accept")["you"]["seat"] == "east"
    assert ada.post(f"{game}/start")["invites"] == []
    assert bo.refusal("POST", f"/invites/{north['id']}/accept") == (409, "invite_closed")


def test_a_past_game_is_enough_for_an_invite(ada, outsider):
    game, code = ada.table()
    outsider.post(f"/tables/{code}/join")
    ada.post(f"{game}/start")

    assert ada.post(f"{ada.table()[0]}/invites", player=outsider.id)["status"] == "pending"


@pytest.mark.parametrize("blocker", [0, 1])
def test_a_block_keeps_two_players_apart(ada, bo, cy, club, blocker):
    pair = [ada.id, bo.id]
    Block.objects.create(player_id=pair[blocker], blocked_id=pair[1 - blocker])
    game, code = cy.table()
    ada.post(f"/tables/{code}/join")

    assert bo.refusal("POST", f"/tables/{code}/join") == (403, "forbidden")
    for invites in (cy, game), (ada, ada.duo(club)):
        assert invites[0].refusal("POST", f"{invites[1]}/invites", {"player": bo.id}) == (
            403,
            "forbidden",
        )


def test_dropping_in(ada, bo, cy):
    game, code = ada.table(rules={"max_hands": 2, "blind_nil": False, "target_score": 10_000})
    ada.post(f"{game}/start")

    view = bo.post(f"/tables/{code}/join")

    assert (view["you"], view["code"], view["seats"]["north"]["bot"]) == (None, None, True)
    assert view["seats"]["north"]["reserved_for"]["id"] == bo.id
    assert bo.refusal("POST", f"{game}/look") == (403, "forbidden")
    assert [each["your_seat"] for each in bo.all_of("/games")] == [None]
    assert cy.refusal("POST", f"/tables/{code}/join", {"seat": "north"}) == (409, "seat_taken")
    cy.post(f"/tables/{code}/join")
    cy.post(f"{game}/leave")
    assert cy.all_of("/games") == []

    play_until(game, [ada], lambda view: view["hand_number"] == 2)
    looks = [
        each["data"]["cards"] for each in bo.all_of(f"{game}/events") if each["type"] == "hand_seen"
    ]
    assert [bool(cards) for cards in looks].count(True) == 1
    assert not any(looks[:4])
    assert bo.get(f"{game}/replay", version=view["version"])["you"] is None
    hands = play_until(game, [ada, bo])["hand_number"]
    assert [each.get("/me/stats")["hands"] for each in (ada, bo)] == [hands, hands - 1]
    assert audit_game(game_id(game)).ok


def test_a_reservation_lapses_with_the_game_and_goes_with_the_account(ada, bo, cy):
    game, code = ada.table()
    ada.post(f"{game}/start")
    bo.post(f"/tables/{code}/join"), cy.post(f"/tables/{code}/join")
    cy.send("DELETE", "/me")
    assert ada.get(game)["seats"]["west"]["reserved_for"] is None

    ada.post(f"{game}/leave")

    assert (bo.get(game)["status"], bo.all_of("/games")) == ("abandoned", [])
    assert bo.refusal("POST", f"{game}/rematch") == (403, "forbidden")
    assert audit_game(game_id(game)).ok


def test_phrases(ada, bo, club):
    game = ada.duo(club, bo)

    ada.post(f"{game}/say", phrase="good_luck")

    assert bo.all_of(f"{game}/events")[-1]["data"] == {"seat": "south", "phrase": "good_luck"}
    assert ada.refusal("POST", f"{game}/say", {"phrase": "you fool"}) == (400, "invalid")
    ada.post(f"{game}/leave"), bo.post(f"{game}/leave")
    assert bo.refusal("POST", f"{game}/say", {"phrase": "oops"}) == (409, "game_over")


def test_without_hints_there_is_no_hint_and_no_review_until_the_end(ada):
    game = ada.solo(hints=False, rules={"target_score": 10_000})
    play_until(game, [ada], lambda view: view["hand_number"] == 2)

    for route in ("hint", "hands/1/review"):
        assert ada.refusal("GET", f"{game}/{route}") == (403, "forbidden")
    ada.post(f"{game}/leave")
    assert ada.get(f"{game}/hands/1/review")["moves"]
    assert ada.post("/games", mode="table", hints=True)["hints"]

"""Tickets and unrated matches, through the API."""

from dataclasses import replace
from uuid import uuid4

import pytest

from clubs.models import Block, Player
from common import limits
from games.features.queue import matcher
from games.features.queue.matcher import run_pass
from games.features.queue.models import Ticket
from games.repair.audit import audit_game
from tests.api.world import everything_stored
from tests.support.play import game_id, play_until, work
from tests.support.queries import recorded_queries
from tests.support.queueing import game_of, queue_together, registered, seat_of
from tests.support.quick import state_of

pytestmark = pytest.mark.usefixtures("clock", "casual_queue")


def alone_with_bots(player, clock, **request):
    player.post("/queue", **request)
    clock.advance(seconds=15)
    run_pass()
    return game_of(player)


def test_a_ticket_is_renewed_replaced_cancelled_and_expires(ada, bo, clock):
    assert ada.refusal("GET", "/queue") == (404, "not_found")
    asked = {"with": bo.id}  # who never comes, so that it is not matched
    first = ada.post("/queue", **asked)
    assert first == first | asked | {"preset": "standard", "rated": False, "status": "waiting"}

    clock.advance(seconds=59)
    renewed = ada.post("/queue", **asked)
    assert renewed == first | {"expires_at": renewed["expires_at"]} == ada.get("/queue")
    assert renewed["expires_at"] > first["expires_at"]

    other = ada.post("/queue", preset="whiz", **asked)
    assert ada.get("/queue") == other
    assert Ticket.objects.get(public_id=first["id"]).status == "cancelled"

    clock.advance(seconds=60)
    assert ada.get("/queue") == other | {"status": "expired"}
    run_pass()
    assert Ticket.objects.get(public_id=other["id"]).status == "expired"

    last = ada.post("/queue", preset="whiz", **asked)
    assert last["id"] != other["id"]
    ada.delete("/queue")
    ada.delete("/queue")
    assert ada.get("/queue") == last | {"status": "cancelled"}


def test_a_request_that_is_refused_changes_nothing(nobody, ada, bo):
    [eve] = registered(nobody, 1)
    Block.objects.create(player_id=bo.id, blocked_id=ada.id)
    ada.post("/queue")
    before = everything_stored()

    for who, body, refusal in [
        (ada, {"rated": True}, (403, "registration_required")),
        (eve, {"rated": True, "preset": "whiz"}, (400, "invalid")),
        (ada, {"preset": "poker"}, (400, "invalid")),
        (ada, {"with": ada.id}, (400, "invalid")),
        (ada, {"with": str(uuid4())}, (404, "not_found")),
        (ada, {"with": bo.id}, (403, "forbidden")),
    ]:
        assert who.refusal("POST", "/queue", body) == refusal
    assert everything_stored() == before


@pytest.mark.parametrize(("preset", "max_hands"), [("standard", 20), ("quick", 5), ("jjdd", 20)])
def test_four_tickets_are_matched_at_once(ada, bo, cy, outsider, preset, max_hands):
    four = [ada, bo, cy, outsider]
    for player in four[:3]:
        player.post("/queue", preset=preset)
    outsider.post("/queue", preset="whiz")
    assert run_pass() == 0
    outsider.post("/queue", preset=preset)

    assert run_pass() == 1

    [game] = {game_of(player) for player in four}
    view = ada.get(game)
    assert view == view | {"mode": "table", "status": "active", "turn_seconds": 20}
    assert view == view | {"hints": False, "code": None, "host": None, "rated": False}
    assert (view["rules"]["max_hands"], view["rules"]["jjdd"]) == (max_hands, preset == "jjdd")
    assert len({seat_of(player, game) for player in four}) == 4
    assert audit_game(game_id(game)).ok


def test_a_seat_in_a_queue_game_keeps_its_ticket(ada, clock):
    game = alone_with_bots(ada, clock)
    matched = ada.get("/queue")

    ada.delete("/queue")
    assert ada.post("/queue", preset="whiz") == matched == matched | {"status": "matched"}

    ada.post(f"{game}/leave")
    assert ada.post("/queue")["status"] == "waiting"


def test_after_the_wait_the_oldest_starts_with_whoever_is_there(ada, bo, clock, monkeypatch):
    monkeypatch.setattr(matcher, "PATIENCE_SECONDS", 30)
    ada.post("/queue")
    clock.advance(seconds=29)
    ada.post("/queue")  # which keeps its place
    bo.post("/queue")
    assert run_pass() == 0

    clock.advance(seconds=1)
    run_pass()

    assert game_of(ada) == game_of(bo)
    assert sum(seat["bot"] for seat in ada.get(game_of(ada))["seats"].values()) == 2


def test_two_who_name_each_other_are_partners_and_neither_goes_alone(ada, bo, cy, outsider, clock):
    ada.post("/queue", **{"with": bo.id})
    bo.post("/queue", preset="quick", **{"with": ada.id})
    clock.advance(seconds=20)
    assert run_pass() == 0

    cy.post("/queue")
    bo.post("/queue", **{"with": ada.id})
    outsider.post("/queue")
    run_pass()

    game = game_of(ada)
    assert [seat_of(each, game) for each in (ada, bo, cy)] == ["south", "north", "west"]


def test_a_pair_does_not_drop_in(ada, bo, cy, clock):
    game = alone_with_bots(cy, clock)
    queue_together(ada, bo)
    clock.advance(seconds=15)

    run_pass()

    assert game != game_of(ada) == game_of(bo) is not None


def test_a_lone_player_drops_in_at_the_next_deal(ada, bo, clock):
    game = alone_with_bots(ada, clock)

    assert alone_with_bots(bo, clock) == game

    view = bo.get(game)
    assert (view["you"], view["seats"]["north"]["reserved_for"]["id"]) == (None, bo.id)
    assert bo.post("/queue")["game"] == view["id"]
    play_until(game, [ada], lambda view: view["scoresheet"])
    assert seat_of(bo, game) == "north"
    assert audit_game(game_id(game)).ok


@pytest.mark.parametrize("why", ["preset", "block", "away", "left it", "by a code"])
def test_a_game_that_a_lone_player_does_not_drop_in_to(ada, bo, clock, why):
    if why == "by a code":
        game, _ = ada.table()
        ada.post(f"{game}/start")
    else:
        game = alone_with_bots(ada, clock, preset="whiz" if why == "preset" else "standard")
    if why == "block":
        Block.objects.create(player_id=ada.id, blocked_id=bo.id)
    if why == "left it":
        assert alone_with_bots(bo, clock) == game
        bo.post(f"{game}/leave")
    while why == "away" and not state_of(game).paused:
        clock.advance(seconds=21)
        work(game)

    assert alone_with_bots(bo, clock) not in (game, None)


def test_nobody_drops_in_once_three_hands_are_scored(ada, bo, cy, clock, monkeypatch):
    monkeypatch.setattr("games.features.queue.matches.MOST_HANDS_SCORED", 1)  # to play fewer
    game = alone_with_bots(ada, clock)
    play_until(game, [ada], lambda view: len(view["scoresheet"]) == 1)
    assert alone_with_bots(bo, clock) == game
    bo.post(f"{game}/leave")

    play_until(game, [ada], lambda view: len(view["scoresheet"]) == 2)

    assert alone_with_bots(cy, clock) not in (game, None)


def test_the_cap_on_games_is_checked_on_joining_and_not_at_matching(
    ada, bo, clock, settings, monkeypatch
):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "UNFINISHED_GAMES", replace(limits.UNFINISHED_GAMES, most=1))
    ada.post("/queue")
    ada.solo()
    bo.solo()

    assert bo.refusal("POST", "/queue", {}) == (409, "limit_reached")
    clock.advance(seconds=15)
    assert run_pass() == 1


def test_an_erased_or_suspended_player_is_not_matched(ada, bo, cy, clock):
    for player in (ada, bo, cy):
        player.post("/queue")
    ada.delete("/me")
    Player.objects.filter(pk=bo.id).update(is_active=False)
    clock.advance(seconds=15)

    assert [run_pass(), run_pass()] == [0, 1]

    statuses = Ticket.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["cancelled", "cancelled", "matched"]


def test_a_paused_queue_game_is_abandoned_after_five_minutes(ada, clock):
    game = alone_with_bots(ada, clock)
    while not state_of(game).paused:
        clock.advance(seconds=21)
        work(game)

    clock.advance(seconds=299)
    assert not work(game)
    clock.advance(seconds=2)
    work(game)

    assert ada.get(game)["end_reason"] == "idle"


def test_an_empty_queue_costs_one_query_and_a_pass_is_bounded(nobody, monkeypatch):
    with recorded_queries() as statements:
        run_pass()
    assert len(statements) == 1

    monkeypatch.setattr(matcher, "MOST_MATCHES", 2)
    for _ in range(12):
        nobody.guest().post("/queue")
    assert [run_pass(), run_pass()] == [2, 1]


def test_those_who_wait_for_a_partner_hold_nobody_up(nobody, ada, monkeypatch):
    monkeypatch.setattr(matcher, "MOST_READ", 4)
    for request in [{"with": ada.id}] * 4 + [{}] * 4:
        nobody.guest().post("/queue", **request)

    assert run_pass() == 1

"""Games that the operator arranges, with and without a call to be ready."""

from datetime import datetime, timedelta

import pytest

from games.audit.checker import audit_log
from tests.engine.forger import failure_of, first, resealed
from tests.features.ratings.rated import play, under_way
from tests.features.webhooks.conftest import deliver, listen, outbox, receiver
from tests.support.operator import SEATS, arrange, follow, suspend
from tests.support.play import work
from tests.support.quick import play_on
from tests.support.sse import parse

__all__ = ["deliver", "listen", "outbox", "receiver"]


def verify_record(record):
    audit_log(record["game"], record["events"], must_be_over=True)


def readiness(view):
    return [view["seats"][seat]["ready"] for seat in SEATS]


def tables_told(player):
    heard = parse(player.send("GET", "/me/stream").iter_lines())
    return [f"/games/{each.data['game']}" for each in heard if each.name == "table"]


def came(result):
    return {each["external_id"]: each["came"] for each in result["sitters"]}


def test_it_is_dealt_at_once_with_bots_in_the_other_seats(operator, users, receiver, deliver):
    ann, ben, *_ = users
    asked = {"seats": {"south": ann.id, "east": ben.id}, "metadata": {"quest": 7}}
    rules = {"rules": {"max_hands": 1}, "bot_level": "casual", "pace": "instant"}

    view = operator.post("/service/games", **asked, **rules)

    game = f"/games/{view['id']}"
    assert (view["mode"], view["status"], view["you"]) == ("table", "active", None)
    assert (view["host"], view["code"], view["metadata"]) == (None, None, {"quest": 7})
    assert [view["seats"][seat]["bot"] for seat in SEATS] == [False, True, True, False]
    assert ben.get(game)["you"]["seat"] == "east"
    assert tables_told(ann) == tables_told(ben) == [game]
    play_on(game)
    for path in (game, f"{game}/record", "/games", "/me/export"):
        assert "quest" not in ann.send("GET", path).text
    verify_record(operator.get(f"/service{game}/record"))
    deliver()
    assert [each["game"] for each in receiver.accepted("game.opened")] == [view["id"]]
    assert receiver.accepted("game.ended") == follow(operator)[0]


def test_it_waits_until_each_person_is_ready(operator, users, outsider, clock):
    ann, ben, *_ = users
    game = arrange(operator, ann, ben, ready_seconds=60, rules={"max_hands": 1})
    view = ann.get(game)
    assert (view["status"], readiness(view)) == ("waiting", [False, False, True, True])
    assert datetime.fromisoformat(view["ready_by"]) == clock.moment + timedelta(seconds=60)
    assert tables_told(ben) == [game]

    once = ann.post(f"{game}/ready")
    assert (ann.post(f"{game}/ready"), readiness(once)) == (once, [True, False, True, True])
    assert outsider.refusal("POST", f"{game}/ready") == (404, "not_found")
    for route, body in (
        ("start", None),
        ("sit", {"seat": "north"}),
        ("invites", {"player": ben.id}),
    ):
        assert ann.send("POST", f"{game}/{route}", body).is_client_error, route
    clock.advance(seconds=59)
    assert not work(game)

    dealt = ben.post(f"{game}/ready")
    assert (dealt["status"], dealt["ready_by"], readiness(dealt)) == ("active", None, [True] * 4)
    play_on(game)
    verify_record(ann.get(f"{game}/record"))


def test_without_them_it_is_a_no_show_that_rates_nobody(operator, users, clock):
    game = arrange(operator, *users, ready_seconds=10, rated=True)
    for player in users[:3]:
        player.post(f"{game}/ready")

    clock.advance(seconds=10)
    assert work(game)

    [result], _ = follow(operator)
    assert (result["status"], result["reason"], result["rated"]) == ("abandoned", "no_show", True)
    assert came(result) == {"user-ann": True, "user-ben": True, "user-cat": True, "user-dev": False}
    assert {each["rating_change"] for each in result["sitters"]} == {None}
    assert users[3].refusal("POST", f"{game}/ready") == (409, "game_over")
    assert tables_told(users[3]) == []
    verify_record(operator.get(f"/service{game}/record"))


@pytest.mark.parametrize("how", ["leaves", "is suspended", "is deleted"])
def test_nobody_waits_for_a_player_who_has_gone(operator, users, how):
    ann, ben, *_ = users
    game = arrange(operator, ann, ben, ready_seconds=86_400)
    ann.post(f"{game}/ready")

    {
        "leaves": lambda: ben.post(f"{game}/leave"),
        "is suspended": lambda: suspend(operator, ben),
        "is deleted": lambda: ben.delete("/me"),
    }[how]()

    [result], _ = follow(operator)
    assert ann.get(game)["end_reason"] == "no_show"
    assert [(each["came"], each["left"]) for each in result["sitters"]] == [
        (True, False),
        (False, True),
    ]


def test_a_rated_one_moves_ratings_and_its_result_says_who_forfeited(operator, users):
    ann, ben, cat, _ = users
    ann.put(f"/me/blocks/{ben.id}")  # a refusal would tell the operator of the block
    game = arrange(operator, *users, rated=True, preset="quick")
    play(game, under_way)

    cat.post(f"{game}/leave")
    play(game)

    [result], _ = follow(operator)
    sitters = {each["seat"]: each for each in result["sitters"]}
    assert [seat for seat in SEATS if sitters[seat]["forfeited"]] == ["north"]
    assert sitters["north"]["rating_change"] < 0
    changes = ann.get(game)["rating_changes"]
    assert {seat: each["rating_change"] for seat, each in sitters.items()} == changes


def test_a_clubs_game_is_for_its_members(operator, club, ada, bo, outsider):
    asked = {"seats": {"south": ada.id, "west": outsider.id}, "club": club["id"]}
    assert operator.refusal("POST", "/service/games", asked)[1] == "not_a_member"

    game = arrange(operator, ada, bo, club=club["id"], ready_seconds=60)
    other = arrange(operator, outsider)

    def listed(**query):
        return [f"/games/{each['id']}" for each in operator.all_of("/service/games", **query)]

    assert listed() == [other, game]
    assert listed(club=club["id"]) == listed(player=bo.id) == listed(status="waiting") == [game]
    ada.delete(f"/clubs/{club['id']}/members/{bo.id}")
    assert ada.get(game)["end_reason"] == "no_show"


def test_a_forged_readiness_or_an_early_no_show_fails_the_audit(operator, users, clock):
    dealt, missed = (arrange(operator, *users[:2], ready_seconds=60) for _ in range(2))
    for player in users[:2]:
        player.post(f"{dealt}/ready")
    operator.post(f"/service{dealt}/end", reason="Called off")
    clock.advance(seconds=60)
    work(missed)

    def log_of(game):
        return operator.get(f"/service{game}/record")["events"]

    for seat in ("south", "north"):
        forged = first(log := log_of(dealt), "seat_ready", seat="west")
        forged["data"]["seat"] = seat
        assert failure_of(resealed(log)).seq == forged["seq"]
    log = log_of(missed)
    log[-1]["at"] = log[0]["at"]
    assert failure_of(resealed(log)).seq == log[-1]["seq"]

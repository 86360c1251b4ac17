"""What a receiver is told, and when. It verifies each message with `standardwebhooks`."""

import re
from datetime import datetime

import pytest

from clubs.models import Player
from common.db import write_transaction
from games.features.webhooks import messages, operating, turns
from games.features.webhooks.models import Message
from games.hooks import tell
from games.people.accounts import delete_account
from games.people.pruning import prune
from tests.admin.desk import cards_in
from tests.support.logs import stored
from tests.support.play import run_bots
from tests.support.queries import recorded_queries
from tests.support.quick import move_for_person, play_on, state_of, to_bid, to_play
from tests.support.timing import last_time, time_out

NOBODY = dict.fromkeys(["south", "west", "north", "east"])
ONE_HAND = {"max_hands": 1}


def test_a_game_is_told_of_at_its_first_deal_and_its_end(receiver, deliver, club, ada, bo, clock):
    game = ada.duo(club, rules=ONE_HAND)
    invite = ada.post(f"{game}/invites", player=bo.id)
    deliver()
    assert receiver.accepted("game.started") == []

    bo.post(f"/invites/{invite['id']}/accept")
    play_on(game)
    deliver()

    view = ada.get(game)
    players = NOBODY | {"south": ada.id, "north": bo.id}
    started = {"game": view["id"], "mode": "duo", "club": club["id"], "players": players}
    ending = {
        "status": "finished",
        "winner": view["winner"],
        "reason": view["end_reason"],
        "scores": {team: each["score"] for team, each in view["teams"].items()},
        "log_hash": stored(game).last().hash,
        **{"rules": view["rules"], "rated": False, "void": False, "metadata": {}},
        "ended_at": view["ended_at"],
        "sitters": [
            {"seat": seat, "player": who.id, "external_id": None, "came": True}
            | {"left": False, "forfeited": False, "rating_change": None}
            for seat, who in (("south", ada), ("north", bo))
        ],
    }
    assert receiver.accepted("game.started") == [started]
    assert receiver.accepted("game.ended") == [started | ending]
    for delivery in receiver.deliveries:
        assert list(delivery.message) == ["type", "timestamp", "data"]
        assert datetime.fromisoformat(delivery.message["timestamp"]) == clock.moment
        assert delivery.headers["content-type"] == "application/json"


def test_an_abandoned_game_ends_whether_or_not_it_started(receiver, deliver, ada):
    dealt, (waiting, _) = ada.solo(), ada.table()
    views = [ada.post(f"{game}/leave") for game in (dealt, waiting)]
    deliver()

    assert [each["game"] for each in receiver.accepted("game.started")] == [views[0]["id"]]
    ended = {each["game"]: each for each in receiver.accepted("game.ended")}
    for view, players in zip(views, (NOBODY | {"south": ada.id}, NOBODY), strict=True):
        expected = {
            **{"game": view["id"], "mode": view["mode"], "club": None, "players": players},
            **{"status": "abandoned", "winner": None, "reason": "everyone_left"},
            **{"scores": {"north_south": 0, "east_west": 0}, "log_hash": view["log_hash"]},
        }
        assert {name: ended[view["id"]][name] for name in expected} == expected


def test_a_change_of_seats_does_not_start_a_game_again(receiver, deliver, ada, bo):
    game, code = ada.table()
    bo.post(f"/tables/{code}/join")
    ada.post(f"{game}/start")
    bo.post(f"{game}/leave")
    deliver()

    assert [each.message["type"] for each in receiver.deliveries] == ["game.started"]


def test_invites_are_told_of_and_so_are_a_rematchs(listen, deliver, club, ada, bo):
    receiver = listen("invite.created")
    game = ada.duo(club, bo, rules=ONE_HAND)
    play_on(game)
    ada.post(f"{game}/rematch")
    deliver()

    invites = {each["id"]: each for each in bo.all_of("/invites")}
    assert len(receiver.deliveries) == 2
    for told in receiver.accepted("invite.created"):
        invite = invites[told["invite"]]
        people = {"invite": invite["id"], "host": ada.id, "player": bo.id}
        assert told == people | {name: invite[name] for name in ("game", "expires_at")}


def test_a_report_a_deletion_and_a_close_are_each_told_once(receiver, deliver, ada, bo):
    [report, _] = [ada.post("/reports", player=bo.id, reason="name", note="Rude") for _ in range(2)]
    player = Player.objects.get(pk=bo.id)
    bo.delete("/me")
    delete_account(player=player)  # as a request that raced with it would
    tell("tournament.closed", {"tournament": "7"})
    tell("tournament.cancelled", {"tournament": "8"})
    tell("something.internal", {})
    deliver()

    assert {each.message["type"]: each.message["data"] for each in receiver.deliveries} == {
        "report.created": {"report": report["id"]},
        "player.deleted": {"player": bo.id, "external_id": None, "identities": []},
        "tournament.closed": {"tournament": "7"},
        "tournament.cancelled": {"tournament": "8"},
    }
    assert len(receiver.deliveries) == 4


def test_a_pruned_guest_is_told_of_as_deleted(listen, deliver, ada, bo, clock):
    receiver = listen("player.deleted")
    ada.solo()
    clock.advance(days=31)
    prune(dry_run=True)
    prune(dry_run=False)
    deliver()

    assert receiver.accepted("player.deleted") == [
        {"player": bo.id, "external_id": None, "identities": []}
    ]


def test_no_message_holds_a_card_a_seed_a_token_or_a_name(receiver, deliver, club, ada, bo, clock):
    game = ada.duo(club, bo, rules=ONE_HAND)
    play_on(game, to_play("north"))
    clock.advance(seconds=20)
    deliver()
    play_on(game)

    assert Message.objects.values("type").distinct().count() == 4
    bodies = " ".join(Message.objects.values_list("body", flat=True))
    assert cards_in(bodies) == set()
    assert re.findall(r"[\w-]{37,}", bodies) == [stored(game).last().hash]
    assert not re.search(f"Ada|Bo|{club['name']}", bodies)


def test_a_message_commits_or_fails_with_its_cause(receiver, ada, monkeypatch):
    def fail(*args):
        raise RuntimeError

    game = ada.solo()
    with pytest.raises(RuntimeError), write_transaction():
        fail(ada.post(f"{game}/leave"))
    monkeypatch.setattr(messages, "draft", fail)

    assert ada.send("POST", f"{game}/leave").status_code == 500
    assert ada.get(game)["status"] == "active"
    assert [each.type for each in Message.objects.all()] == ["game.started"]


def test_nothing_is_stored_unless_a_webhook_is_on_and_takes_it(listen, deliver, ada, clock):
    def play():
        game = ada.solo()
        run_bots(game)
        clock.advance(seconds=20)
        deliver()
        ada.post(f"{game}/leave")

    play()
    listen("report.created")
    operating.switch_off(listen().webhook)
    play()

    assert not Message.objects.exists()


def test_a_webhook_adds_no_query_to_a_move(listen, ada):
    def queries():
        play_on(game := ada.solo(), to_play("south"))
        card = ada.get(game)["you"]["legal_cards"][0]
        with recorded_queries() as run:
            ada.post(f"{game}/plays", card=card)
        return run

    without = queries()
    listen()

    assert len(queries()) == len(without)
    assert not [each for each in without if "webhooks_" in each]


def waiting_turn(player, clock, **settings):
    """A solo game whose player's turn begins just now."""
    play_on(game := player.solo(**settings), to_bid("south"))
    clock.moment = last_time(game)
    return game


@pytest.mark.parametrize("turn_seconds", [None, 60])
def test_a_waiting_turn_is_told_of_once(clock, listen, deliver, ada, monkeypatch, turn_seconds):
    monkeypatch.setattr(turns, "WAIT_SECONDS", 7)
    receiver, game = listen("turn.waiting"), waiting_turn(ada, clock, turn_seconds=turn_seconds)
    turn = ada.get(game)["turn"]

    clock.advance(seconds=6.999)
    deliver()
    assert receiver.deliveries == []
    clock.advance(milliseconds=1)
    deliver()
    told = {"game": game[-36:], "turn": turn["number"], "player": ada.id}
    assert receiver.accepted("turn.waiting") == [
        told | {"deadline": turn["deadline"], "connected": False, "reminder": False}
    ]

    ada.post(f"{game}/look")
    for span in ({"seconds": 8}, {"days": 6}, {"days": 2}, {"days": 1}):
        clock.advance(**span)
        deliver()
        turns.Lookout().store_waiting()  # as after a restart
        messages.prune_some()
        assert not Message.objects.exclude(pk=receiver.deliveries[0].id).exists()
    assert len(receiver.deliveries) == 1

    move_for_person(game)
    run_bots(game)
    clock.advance(seconds=8)
    deliver()
    assert receiver.accepted("turn.waiting")[1]["turn"] == state_of(game).turn_number


def test_a_turn_that_comes_again_after_a_restore_has_a_new_id(clock, listen, deliver, ada):
    receiver = listen("turn.waiting")
    waiting_turn(ada, clock)
    clock.advance(seconds=20)
    deliver()

    Message.objects.all().delete()  # the backup is from before it was stored
    deliver()

    first, second = receiver.deliveries
    assert (first.message, first.id != second.id) == (second.message, True)


def test_a_turn_that_began_to_wait_in_an_outage_is_told_of_after_it(clock, listen, deliver, ada):
    receiver = listen("turn.waiting")
    deliver()
    waiting_turn(ada, clock)
    clock.advance(hours=5)
    deliver()

    assert len(receiver.deliveries) == 1


def test_a_new_webhook_is_not_told_of_turns_that_had_long_waited(clock, listen, deliver, ada):
    waiting_turn(ada, clock)
    clock.advance(seconds=8)
    newer = waiting_turn(ada, clock)
    clock.advance(seconds=8)
    receiver = listen("turn.waiting")
    clock.advance(seconds=8)
    deliver()

    assert [each["game"] for each in receiver.accepted("turn.waiting")] == [newer[-36:]]


def test_no_turn_waits_for_a_bot_for_one_who_is_away_or_once_taken(clock, listen, deliver, ada):
    receiver = listen("turn.waiting")
    move_for_person(waiting_turn(ada, clock))
    away = waiting_turn(ada, clock, turn_seconds=5)
    while not state_of(away).paused:
        time_out(away, clock, ada)
    ada.post(f"{waiting_turn(ada, clock)}/leave")
    clock.advance(minutes=1)
    deliver()

    assert receiver.deliveries == []

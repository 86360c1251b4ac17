"""Nobody is matched who cannot come, and nobody loses their place by a game never played."""

from datetime import timedelta

import pytest

from clubs.models import Player
from games.features.queue.matcher import run_pass
from games.people import staff
from games.play.tables import end_game
from games.repair import packing
from tests.features.queue.test_queue import alone_with_bots
from tests.features.ratings.rated import by_seat, play, under_way
from tests.support.play import game_id, work
from tests.support.queueing import game_of, rated_game, registered

pytestmark = pytest.mark.usefixtures("clock", "casual_queue")
RATED = {"preset": "quick", "rated": True}


def status_of(player):
    return player.get("/queue")["status"]


def another_device(nobody, player):
    secrets = {"username": player.player["username"], "password": "queen of trumps"}
    return nobody.signed_in(nobody.post("/auth/login", **secrets))


def set_active(player, active):
    boss = Player.objects.create_superuser(f"boss-{active}")
    staff.set_active(player=Player.objects.get(pk=player.id), active=active, by=boss)


@pytest.mark.parametrize("how", ["signs out", "everywhere", "revoked", "password", "deactivated"])
def test_a_ticket_is_cancelled_when_its_player_cannot_come(nobody, how):
    phone, *others = registered(nobody, 4)
    tablet = another_device(nobody, phone)
    phone.post("/queue", **RATED)

    if how == "signs out":
        phone.post("/auth/logout")
    elif how == "everywhere":
        tablet.post("/auth/logout", everywhere=True)
    elif how == "revoked":
        [device] = [each for each in tablet.all_of("/me/devices") if not each["current"]]
        tablet.delete(f"/me/devices/{device['id']}")
    elif how == "password":
        secrets = ("queen of trumps", "knave of hearts")
        for old, new in (secrets, secrets[::-1]):
            tablet.post("/auth/password", old_password=old, new_password=new)
    else:
        set_active(phone, False), set_active(phone, True)

    assert status_of(another_device(nobody, phone)) == "cancelled"
    for player in others:
        player.post("/queue", **RATED)
    assert (run_pass(), [*map(status_of, others)]) == (0, ["waiting"] * 3)


def test_signing_another_device_out_leaves_the_ticket(nobody):
    [phone] = registered(nobody, 1)
    phone.post("/queue")
    another_device(nobody, phone).post("/auth/logout")
    assert status_of(phone) == "waiting"


@pytest.mark.parametrize("how", ["blocks", "is blocked", "deletes the account"])
def test_nobody_waits_for_a_partner_who_can_never_come(ada, bo, how):
    ada.post("/queue", **{"with": bo.id})

    if how == "deletes the account":
        bo.delete("/me")
    else:
        one, other = (bo, ada) if how == "blocks" else (ada, bo)
        one.put(f"/me/blocks/{other.id}")

    assert status_of(ada) == "cancelled"


def test_a_place_that_is_kept_is_there_for_a_minute(ada, clock):
    first = ada.post("/queue")
    ada.delete("/queue?keep_place=true")
    clock.advance(seconds=59)
    assert (run_pass(), status_of(ada)) == (0, "cancelled")
    assert ada.post("/queue")["id"] == first["id"]

    ada.delete("/queue?keep_place=true")
    clock.advance(seconds=60)
    assert ada.post("/queue")["id"] != first["id"]


def test_those_who_came_to_a_no_show_wait_again_in_their_old_place(nobody, clock):
    players = registered(nobody, 9)
    four, latecomers = players[:4], players[4:]
    game = rated_game(four)
    tickets = {player.id: player.get("/queue")["id"] for player in four}
    seated = by_seat(game, four)
    absentee = seated.pop(four[0].get(game)["turn"]["seat"])
    *lookers, onlooker = seated.values()
    for player in lookers:
        player.post(f"{game}/look")
    clock.advance(seconds=21)
    for player in latecomers:
        player.post("/queue", **RATED)

    work(game)

    assert [*map(status_of, (*lookers, onlooker, absentee))] == ["waiting"] * 2 + ["matched"] * 2
    assert onlooker.post("/queue", **RATED)["id"] == tickets[onlooker.id]
    assert absentee.post("/queue", **RATED)["id"] != tickets[absentee.id]
    run_pass()
    assert {*map(game_of, (*lookers, onlooker))} == {game_of(latecomers[0])} != {game}


def test_one_who_has_signed_out_since_is_not_sent_back(nobody):
    quitter, gone, *_ = four = registered(nobody, 4)
    game = rated_game(four)
    gone.post(f"{game}/look"), gone.post("/auth/logout")

    quitter.post(f"{game}/leave")

    assert status_of(another_device(nobody, gone)) == "matched"


@pytest.mark.parametrize("how", ["the last person leaves", "it ends", "a block"])
def test_one_who_drops_in_and_is_never_dealt_a_card_waits_again(ada, bo, clock, how):
    game = alone_with_bots(ada, clock)
    assert alone_with_bots(bo, clock) == game
    ticket = bo.get("/queue")

    if how == "it ends":
        end_game(game_id=game_id(game))
    elif how == "a block":
        ada.put(f"/me/blocks/{bo.id}")
    else:
        ada.post(f"{game}/leave")

    again = bo.get("/queue")
    assert (again["id"], again["status"], again["game"]) == (ticket["id"], "waiting", None)
    run_pass()
    assert bo.get(game_of(bo))["you"]["seat"] == "south"


def test_one_who_gives_a_reservation_up_is_not_sent_back(ada, bo, clock):
    game = alone_with_bots(ada, clock)
    alone_with_bots(bo, clock)
    bo.post(f"{game}/leave"), ada.post(f"{game}/leave")
    assert status_of(bo) == "matched"


@pytest.mark.parametrize("packed", [False, True])
def test_only_games_that_were_played_count_as_meetings(nobody, packed):
    four = registered(nobody, 4)
    for quitter in four[:3]:
        quitter.post(f"{rated_game(four, pairs=2)}/leave")

    seen = []
    for _ in range(4):
        for over in packing.due(timedelta(days=-1)) if packed else ():
            packing.store(packing.make_pack(over.pk))
        game = rated_game(four, pairs=2)
        play(game, under_way)
        end_game(game_id=game_id(game))
        view, rematch = four[0].get(game), four[0].post(f"{game}/rematch")
        seen.append((view["rated"], view["unrated_reason"], rematch["unrated_reason"]))

    assert seen == [(True, None, "rematch")] * 3 + [(False, "met_too_often", "rematch")]

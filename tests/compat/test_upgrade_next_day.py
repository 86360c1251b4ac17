"""Open tournaments are played out after an upgrade. By the next day all that was owed is done."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.compat.playing import finish
from tests.compat.release import LATER_RELEASES
from tests.compat.staff import WEBHOOKS, Staff
from tests.compat.upgrade import upgraded
from tests.support.play import eventually, game_id

pytestmark = pytest.mark.slow

#: Who plays each open tournament to its end. Pia is a guest, and Quin enters only now.
PLAYERS = {"open_cup": ("meg", "ned", "pia", "quin"), "open_daily": ("meg", "ned", "pia")}


@pytest.fixture(scope="module", params=LATER_RELEASES, ids=lambda release: release.name)
def upgrade(request, tmp_path_factory):
    with upgraded(request.param, tmp_path_factory.mktemp("upgrade")) as upgrade:
        paths, meg = upgrade.contents["tournaments"], upgrade.people["meg"]
        with ThreadPoolExecutor(8) as pool:
            playing = [
                pool.submit(play_out, upgrade.people[who], paths[name])
                for name, players in PLAYERS.items()
                for who in players
            ]
            for each in playing:
                each.result()
        upgrade.restart(later=timedelta(hours=13))
        eventually(lambda: all(meg.get(path)["status"] == "closed" for path in paths.values()), 120)
        yield upgrade


def play_out(player, tournament):
    while (answer := player.send("POST", f"{tournament}/play")).is_success:
        game = f"/games/{answer.json()['id']}"
        player.patch(game, pace="instant")
        finish(game, [player])
    assert answer.json()["code"] == "no_boards_left"


@pytest.mark.parametrize("name", PLAYERS)
def test_an_open_tournament_closes_with_every_board_counted(upgrade, name):
    path, people = upgrade.contents["tournaments"][name], upgrade.people
    boards, guest = people["meg"].get(path)["boards"], people["pia"].get(path)["you"]

    played = {
        row["player"]["id"]: row["played"] for row in people["meg"].all_of(f"{path}/standings")
    }

    assert played == {people[who].id: boards for who in PLAYERS[name] if who != "pia"}
    assert (guest["rank"], guest["played"]) == (None, boards)


def test_final_standings_pass_the_audit_and_outlast_a_rebuild(upgrade):
    paths = upgrade.contents["tournaments"]
    closed = (paths["closed_cup"], paths["closed_daily"])
    old = [question for question in upgrade.recorded if question["path"].startswith(closed)]
    new = [{"who": "meg", "method": "GET", "path": f"{paths[name]}/standings"} for name in PLAYERS]
    new = [each | {"answer": answer} for each, answer in zip(new, upgrade.ask(new), strict=True)]
    # Naming a board takes in its tournament.
    named = [game_id(game["path"]) for name, game in upgrade.games.items() if "board" in name]
    assert "none failed" in upgrade.service.run("audit", *named)

    upgrade.service.run("rebuild", *named)

    assert len(old) > 30
    assert upgrade.broken_answers(old + new) == []


def test_waiting_messages_arrive_under_their_ids_signed_with_the_old_secret(upgrade):
    webhook, receiver = (
        upgrade.contents["webhooks"]["failing"],
        upgrade.outside.receivers["failing"],
    )

    arrived = all_arrived(receiver, webhook["waiting"])

    assert len(webhook["waiting"]) > 20
    assert {id_: arrived[id_] for id_ in webhook["waiting"]} == webhook["waiting"]
    assert None not in arrived.values()
    assert arrived.keys().isdisjoint(webhook["delivered"])


def test_no_waiting_turn_is_told_of_again_under_a_new_id(upgrade):
    waiting = upgrade.contents["webhooks"]["failing"]["waiting"]
    turns = [each["data"] for each in waiting.values() if each["type"] == "turn.waiting"]

    arrived = all_arrived(upgrade.outside.receivers["failing"], waiting)

    assert len(turns) > 5
    assert [id_ for id_ in arrived.keys() - waiting.keys() if arrived[id_]["data"] in turns] == []


def test_a_webhook_that_was_off_gets_its_messages_once_it_is_switched_on(upgrade):
    webhook, receiver = upgrade.contents["webhooks"]["gone"], upgrade.outside.receivers["gone"]
    listed = upgrade.service.run("webhook", "list").splitlines()
    [(id_, state, *_)] = [line.split() for line in listed if receiver.url in line]
    assert (state, receiver.deliveries) == ("off", [])

    root = Staff(upgrade.server.url, "root", upgrade.contents["passwords"]["root"])
    root.act(WEBHOOKS, "switch_on", id_)

    assert webhook["waiting"].items() <= all_arrived(receiver, webhook["waiting"]).items()


def all_arrived(receiver, ids):
    """Each message by its id, which is None if its signature was wrong."""
    eventually(lambda: set(ids) <= {each.id for each in receiver.deliveries})
    return {each.id: each.message for each in receiver.deliveries}

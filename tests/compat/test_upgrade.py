"""Whatever a release stored opens whole in today's code, and its games go on."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from tests.compat.playing import finish
from tests.compat.release import RELEASES
from tests.compat.upgrade import upgraded
from tests.support.client import Caller
from tests.support.operator import follow
from tests.support.play import eventually, game_id, is_over

pytestmark = [pytest.mark.slow, pytest.mark.twice]

#: The only old answers that are meant to differ, by release.
INTENDED = {
    "bb1f9f9": [
        # Google's two spellings are one issuer.
        "by_bare_google: GET /me/identities: answer.body.results[0].issuer "
        'was "accounts.google.com", and is "https://accounts.google.com"',
    ],
}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def upgrade(request, tmp_path_factory):
    """One server for every test, so what a later move would change is read first."""
    with upgraded(request.param, tmp_path_factory.mktemp("upgrade")) as upgrade:
        upgrade.intended = INTENDED.get(request.param.name, [])
        upgrade.first_answers = upgrade.broken_answers(upgrade.recorded)
        upgrade.first_audit = upgrade.service.run("audit")
        key = upgrade.service.run("key", "add", "reader").splitlines()[0]
        operator = upgrade.operator = Caller(upgrade.server.nobody.http, key)
        upgrade.first_games = operator.all_of("/service/games", status="finished,abandoned")
        upgrade.first_feed = follow(operator)[0]
        yield upgrade


@pytest.fixture(scope="module")
def last_views(upgrade):
    """Start each waiting table, in Duo with a partner, and play every open game to its end."""
    people, invite = upgrade.people, upgrade.contents["open_invite"]
    people[invite["player"]].post(f"/invites/{invite['id']}/accept")
    second = people["cy"].post(
        f"{upgrade.games['duo_waiting']['path']}/invites", player=people["dee"].id
    )
    people["dee"].post(f"/invites/{second['id']}/accept")
    partners = {"rematch": [invite["player"]], "duo_waiting": ["dee"]}

    def play(name):
        game = upgrade.games[name]
        players = game["seated"] + game.get("reserved", []) + partners.get(name, [])
        if game["status"] == "waiting" and name not in partners:
            people[game["seated"][0]].post(f"{game['path']}/start")
        return finish(game["path"], [people[who] for who in players])

    names = [name for name, game in upgrade.games.items() if not is_over(game)]
    with ThreadPoolExecutor(len(names)) as pool:
        return dict(zip(names, pool.map(play, names), strict=True))


def test_every_old_answer_is_given_again(upgrade):
    assert len(upgrade.recorded) > 300
    assert upgrade.first_answers == upgrade.intended


def test_every_game_passes_the_audit_once_migrated(upgrade):
    # The first release's own verdict was not kept.
    stored = len(upgrade.games) + len(upgrade.contents["moves_owed"]["games"])
    verdict = upgrade.contents.get("audit", f"Audited {stored} games: none failed.")

    assert verdict in upgrade.first_audit


def test_the_feed_starts_with_the_games_that_were_over(upgrade):
    told = [each["game"] for each in upgrade.first_feed]
    over = {each["id"] for each in upgrade.first_games}

    assert len(told) == len(set(told))
    assert over <= set(told)
    assert len(over) >= 5
    for result in upgrade.first_feed:
        if any(each["rating_change"] for each in result["sitters"]):
            assert result["rated"]


def test_an_old_idempotency_key_gives_its_game_and_fits_no_other_request(upgrade):
    for key in upgrade.contents["idempotency_keys"]:
        caller, headers = upgrade.people[key["who"]], {"Idempotency-Key": key["key"]}

        again = caller.send("POST", key["path"], key["body"], headers=headers)

        assert (again.status_code, again.json().get("id")) == (201, key["game"]), again.text
        for other in key["reuses"]:
            refusal = caller.refusal("POST", other["path"], other["body"], headers=headers)
            assert refusal == (422, "idempotency_key_reused")


def test_old_passwords_sign_in(upgrade):
    for name in ("ada", "bo"):  # one began as an account, and one as a guest
        password = upgrade.contents["passwords"][name]

        answer = upgrade.server.nobody.post("/auth/login", username=name, password=password)

        assert answer["player"]["id"] == upgrade.people[name].id


def test_each_old_token_is_a_device_with_an_id_of_its_own(upgrade):
    people = [upgrade.people[name] for name in ("ada", "bo", "cy")]
    ids = [device["id"] for each in people for device in each.all_of("/me/devices")]

    assert len(set(ids)) == len(ids) >= 3


def test_staff_sign_in_and_keep_their_groups_and_history(upgrade):
    assert upgrade.broken_admin() == []


@pytest.mark.parametrize("by", ["bot", "timeout"])
def test_a_move_that_the_old_server_owed_is_made_unasked(upgrade, by):
    owed = upgrade.contents["moves_owed"]
    frozen_at = datetime.fromisoformat(upgrade.contents["frozen_at"])

    def moved():
        return any(
            event["data"].get("by") == by and datetime.fromisoformat(event["at"]) > frozen_at
            for event in upgrade.people[owed["who"]].all_of(f"{owed['games'][by]}/events")
        )

    assert eventually(moved)


def test_a_hand_that_the_release_scored_can_be_reviewed(upgrade):
    game = upgrade.games["solo_finished"]["path"]

    def reviewed():
        answer = upgrade.people["ada"].send("GET", f"{game}/hands/1/review")
        # The expert may still be compiling.
        return answer.status_code != 503 and answer.raise_for_status().json()

    assert len(eventually(reviewed, 120)["moves"]) == 14  # a bid and thirteen cards


def test_open_games_finish_on_the_log_that_they_began(upgrade, last_views):
    assert {view["status"] for view in last_views.values()} == {"finished"}
    for name in last_views:
        game = upgrade.games[name]
        events = upgrade.people[game["sat"][0]].get(f"{game['path']}/record")["events"]
        assert events[game["version"] - 1]["hash"] == game["log_hash"]


def test_the_record_of_a_game_that_spans_the_upgrade_verifies(upgrade, last_views, tmp_path):
    game, file = upgrade.games["solo_mid_trick"]["path"], tmp_path / "record.json"
    file.write_bytes(upgrade.people["ada"].send("GET", f"{game}/record").content)

    assert upgrade.service.run("verify", file).strip() == last_views["solo_mid_trick"]["log_hash"]


def test_after_play_neither_packing_nor_a_rebuild_changes_an_answer(upgrade, last_views):
    service = upgrade.service
    # Many people asked for each log, and the first of them will do.
    questions = {
        (
            None if re.search("/(events|replay|record)", each["path"]) else each["who"],
            each["path"],
        ): each
        for each in reversed(upgrade.recorded)
        if each["method"] == "GET" and each["answer"]["status"] == 200
    }.values()
    before = [
        question | {"answer": answer}
        for question, answer in zip(questions, upgrade.ask(questions), strict=True)
    ]
    feed = follow(upgrade.operator, events=True)[0]

    command = [*service.program, "pack", "--older-than=0"]
    with subprocess.Popen(command, env=service.env, cwd=service.folder) as killed:
        eventually(lambda: service.count("games_pack"))
        killed.kill()
    service.run("pack", "--older-than=0")
    # Moves that were owed go on by themselves, so those games may end at any time.
    over = ", ".join(f"'{game_id(each['path']).hex}'" for each in upgrade.games.values())
    assert service.count(f"games_event WHERE game_id IN ({over})") == 0
    assert "none failed" in service.run("audit")
    service.run("rebuild")

    assert upgrade.broken_answers(before) == []
    assert follow(upgrade.operator, events=True)[0][: len(feed)] == feed

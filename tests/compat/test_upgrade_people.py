"""After an upgrade people sign in as they did, and carry on where they were in the queue."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.compat.chapters.accounts import EMAILS, IDENTITIES
from tests.compat.playing import finish
from tests.compat.release import LATER_RELEASES
from tests.compat.upgrade import upgraded
from tests.support.play import eventually, game_id
from tests.support.queueing import game_of

pytestmark = pytest.mark.slow

NEW_PASSWORD = "test-only queen of trumps"


@pytest.fixture(scope="module", params=LATER_RELEASES, ids=lambda release: release.name)
def upgrade(request, tmp_path_factory):
    """Whatever has a clock running is seen to first."""
    with upgraded(request.param, tmp_path_factory.mktemp("upgrade")) as upgrade:
        people, queue = upgrade.people, upgrade.contents["queue"]
        ticket = queue["ticket"]
        upgrade.renewed = people[ticket["who"]].post("/queue", **ticket["request"])
        for name in ("tam", "yul", "val"):
            people[name].post("/queue", **ticket["request"])
        upgrade.matched = eventually(lambda: game_of(people["yul"]))

        def play(game):
            return finish(game["path"], [people[who] for who in game["seated"]])

        with ThreadPoolExecutor() as pool:
            list(pool.map(play, queue["games"].values()))
        yield upgrade


def test_a_waiting_ticket_is_renewed_and_matched(upgrade):
    ticket = upgrade.contents["queue"]["ticket"]

    assert (upgrade.renewed["id"], upgrade.renewed["status"]) == (ticket["id"], "waiting")
    assert game_of(upgrade.people[ticket["who"]]) == upgrade.matched


def test_a_rated_game_in_play_is_finished_and_rated(upgrade):
    """East and West had bid 13, so they lose unless the others' forfeit says otherwise."""
    changes = {}
    for name, game in upgrade.contents["queue"]["games"].items():
        view = upgrade.people[game["seated"][0]].get(game["path"])
        assert view["status"] == "finished"
        changes[name] = view["rating_changes"]

    assert changes["rated_in_play"] == {"south": 79, "north": 79, "west": -79, "east": -79}
    assert changes["rated_in_play_left"] == {"south": -79, "north": 79, "west": -79, "east": -79}
    assert [changes["rated_in_play_team_left"][seat] for seat in ("south", "north")] == [-79, -79]


def test_ratings_old_and_new_pass_the_audit_and_outlast_a_rebuild(upgrade):
    games = [game["path"] for name, game in upgrade.games.items() if name.startswith("rated_")]
    old = [
        question
        for question in upgrade.recorded
        if question["path"] in games or question["path"].startswith(("/players/", "/leaderboard"))
    ]
    new = [
        {"who": game["seated"][0], "method": "GET", "path": game["path"]}
        for game in upgrade.contents["queue"]["games"].values()
    ]
    new = [each | {"answer": answer} for each, answer in zip(new, upgrade.ask(new), strict=True)]
    # Naming one rated game takes in every rating.
    named = [game_id(question["path"]) for question in new]
    assert "none failed" in upgrade.service.run("audit", *named)

    upgrade.service.run("rebuild", *named)

    assert len(old) > 80
    assert upgrade.broken_answers(old + new) == []


@pytest.mark.parametrize("name", IDENTITIES)
def test_an_old_identity_signs_in_to_its_account(upgrade, name):
    token = upgrade.outside.id_token(*IDENTITIES[name])

    answer = upgrade.server.nobody.post("/auth/oidc", id_token=token)

    # Google's two spellings are one issuer, so its person gets the older of their two accounts.
    assert answer["player"]["id"] == upgrade.people[name.replace("bare_twin", "twin")].id


def test_an_old_email_gets_a_reset_that_works(upgrade):
    typed, address = EMAILS["ulf"]

    upgrade.server.nobody.post("/auth/reset", email=typed)

    assert reset(upgrade, upgrade.outside.mailbox.code(address)) == upgrade.people["ulf"].id


def test_codes_that_the_old_server_mailed_work(upgrade):
    codes, yul = upgrade.contents["mailed_codes"], upgrade.people["yul"]

    yul.post("/auth/email/confirm", code=codes["confirm"])

    assert yul.get("/me")["email"] == "yul@example.com"
    assert reset(upgrade, codes["reset"]) == upgrade.people["val"].id


def test_a_mail_that_the_old_server_owed_is_sent(upgrade):
    code = eventually(lambda: sent_to(upgrade, "xan@example.com"), 150)

    assert reset(upgrade, code) == upgrade.people["xan"].id


def test_an_open_report_is_not_made_twice(upgrade):
    report = upgrade.contents["open_report"]

    assert upgrade.people[report["who"]].post("/reports", **report["body"])["id"] == report["id"]


def sent_to(upgrade, address):
    mailbox = upgrade.outside.mailbox
    return any(to == [address] for to, _ in mailbox.mails) and mailbox.code(address)


def reset(upgrade, code):
    answer = upgrade.server.nobody.post("/auth/reset/confirm", code=code, new_password=NEW_PASSWORD)
    return answer["player"]["id"]

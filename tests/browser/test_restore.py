"""The page, when a restore takes back what it has shown."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_recovery import at_the_table, move_elsewhere, my_plays
from tests.support.play import eventually
from tests.support.restoring import Backup
from tests.support.server import Server

WENT_BACK = "the game has gone back"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("restored")) as own:
        yield own


def test_an_open_table_goes_back_and_plays_on(visit, server, ada):
    tab, game, then = at_the_table(visit, ada)
    backup = Backup(server)
    move_elsewhere(ada, game)
    tab.expect_to_show(move_elsewhere(ada, game))

    backup.restore()

    expect(tab.notice).to_contain_text(WENT_BACK)
    tab.expect_to_show(then)
    assert tab.play_a_card() == my_plays(ada, game)[-1]


def test_a_table_that_was_away_finds_another_history_that_is_longer(visit, server, ada):
    tab, game, _ = at_the_table(visit, ada)
    backup = Backup(server)
    tab.expect_to_show(move_elsewhere(ada, game))
    tab.set_hidden(True)
    backup.restore()
    move_elsewhere(ada, game)
    now = move_elsewhere(ada, game)

    tab.set_hidden(False)

    expect(tab.notice).to_contain_text(WENT_BACK)
    tab.expect_to_show(now)


@pytest.mark.parametrize("since", [0, 1], ids=["nothing since", "as many events since"])
def test_a_card_that_was_answered_and_lost_before_its_stream_knew_can_be_played_again(
    visit, server, ada, since
):
    tab, game, then = at_the_table(visit, ada)
    answer = then | {"version": then["version"] + 1, "revision": then["revision"] + 1}

    def answer_and_lose(route):
        if since:
            ada.patch(game, pace="fast")
        route.fulfill(json=answer)

    tab.page.route("**/plays", answer_and_lose, times=1)
    with tab.page.expect_response("**/plays"):
        tab.playable.first.click()

    tab.expect_to_show(then)
    assert tab.play_a_card() == my_plays(ada, game)[-1]


def test_a_game_that_was_over_is_played_again(visit, server, ada):
    tab, game, then = at_the_table(visit, ada)
    backup = Backup(server)
    ada.post(f"{game}/leave")
    expect(tab.cards).to_have_count(0)

    backup.restore_and_restart()

    tab.expect_to_show(then)


def test_what_began_after_the_backup_leaves_the_page(visit, server, ada, bo):
    club = bo.found_club(ada)
    backup = Backup(server)
    tab, _, _ = at_the_table(visit, ada)
    bo.post(f"{bo.duo(club)}/invites", player=ada.id)
    expect(tab.button("Accept")).to_be_visible()

    backup.restore()

    expect(tab.main).to_contain_text("There is no such game")
    expect(tab.button("Accept")).to_have_count(0)


def test_a_ticket_that_was_lost_ends_the_wait(visit, server, ada, bo):
    backup = Backup(server)
    ticket = ada.post("/queue", **{"with": bo.id})
    tab = visit(ada, "/rules")
    expect(tab.group("Looking for a game")).to_be_visible()
    # The page renews it at once, and a renewal that straddled the restore would open another.
    eventually(lambda: ada.get("/queue")["expires_at"] > ticket["expires_at"])

    backup.restore()

    expect(tab.notice).to_contain_text("Your place in the queue")
    expect(tab.group("Looking for a game")).to_have_count(0)

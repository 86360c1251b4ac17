"""Staff help a player back in, and never get to sign in as them and see a hidden card."""

import re

import pytest

from clubs.models import Identity, Player
from common.models import HistoryEntry
from tests.admin.desk import GAMES, PASSWORD, PLAYERS, page, said
from tests.admin.test_players import logs_in, signed_in
from tests.api.world import everything_stored
from tests.support.boards import hold, play_board, settle
from tests.support.mailbox import Mailbox
from tests.support.outbox import send_due

CHOSEN = "another tune 42"
SPENT = (401, "invalid_credentials")
HIDDEN = (409, "game_not_over")


def ask(desk, player, **form):
    return desk.client.post(page(PLAYERS, player, "password"), form, follow=True)


def issue(desk, player):
    (code,) = re.findall(r"http://testserver/#/reset\?code=(\w+)", ask(desk, player).text)
    return code


def using(code):
    return "POST", "/auth/reset/confirm", {"code": code, "new_password": CHOSEN}


def test_staff_cannot_choose_a_password(root, nobody, dee):
    passwords = {"password1": CHOSEN, "password2": CHOSEN}

    ask(root, dee, **passwords)
    root.save(f"{PLAYERS}add/", username="eve", **passwords)

    assert Player.objects.filter(username="eve").exists()
    assert not logs_in(nobody, CHOSEN)
    assert not logs_in(nobody, CHOSEN, "eve")


def test_a_link_sets_a_password_once_with_no_mail_server(manager, nobody, dee):
    earlier, code = issue(manager, dee), issue(manager, dee)
    assert signed_in(dee)
    assert logs_in(nobody, PASSWORD)
    assert code not in repr([everything_stored(), *HistoryEntry.objects.values()])
    assert code not in manager.html(page(PLAYERS, dee, "password"))

    assert nobody.refusal(*using(earlier)) == SPENT
    assert nobody.send(*using(code)).json()["player"] == dee.player

    assert not signed_in(dee)
    assert (logs_in(nobody, PASSWORD), logs_in(nobody, CHOSEN)) == (False, True)
    assert nobody.refusal(*using(code)) == SPENT
    assert manager.history(PLAYERS, dee) == ["manager Reset link issued."] * 2


def test_a_link_starts_with_the_public_url_and_lasts_a_day(manager, nobody, dee, settings, clock):
    code = issue(manager, dee)
    clock.advance(hours=24)
    assert nobody.refusal(*using(code)) == SPENT

    settings.PUBLIC_URL = "https://spades.example/play"
    (code,) = re.findall(r"https://spades.example/play/#/reset\?code=(\w+)", ask(manager, dee).text)
    clock.advance(hours=23)
    assert nobody.send(*using(code)).status_code == 200


def test_an_added_player_chooses_their_own_password(root, nobody):
    added = root.client.post(f"{PLAYERS}add/", {"username": "eve"})
    eve = Player.objects.get(username="eve")

    assert added["Location"] == page(PLAYERS, eve, "password")
    nobody.send(*using(issue(root, eve)))
    assert logs_in(nobody, CHOSEN, "eve")


def test_no_link_is_issued_or_used_while_the_player_holds_hidden_cards(root, nobody, ada, dee):
    def refused(why):
        assert why in said(ask(root, dee))
        assert nobody.refusal(*using(kept)) == HIDDEN
        assert signed_in(dee)

    kept = issue(root, dee)
    club = dee.found_club(ada)
    game = dee.duo(club)
    refused("waiting to start")
    ada.post(f"/invites/{dee.post(f'{game}/invites', player=ada.id)['id']}/accept")
    refused("still in play")
    dee.post(f"{game}/leave")
    refused("still in play")

    root.act(GAMES, "end", game)
    assert nobody.send(*using(kept)).status_code == 200


def test_an_entrants_account_stays_shut_to_staff_until_the_close(
    root, nobody, dee, dice_boards, clock
):
    kept = issue(root, dee)
    tournament = hold(dee, dee.found_club())
    play_board(dee, tournament)

    assert "has not closed" in said(ask(root, dee))
    assert nobody.refusal(*using(kept)) == HIDDEN

    clock.advance(days=3)
    settle()
    assert nobody.send(*using(issue(root, dee))).status_code == 200


def test_a_used_link_leaves_no_other_way_in(manager, nobody, dee, settings):
    """Or the player would play on by an identity, while staff held the password."""
    Player.objects.filter(pk=dee.id).update(email="dee@example.com", from_identity=True)
    Identity.objects.create(player_id=dee.id, issuer="studio", subject="7")

    with Mailbox() as mailbox:
        code = issue(manager, dee)
        mailbox.receive_from(settings)
        done = nobody.send(*using(code)).json()
        send_due()
        assert "no longer the email" in mailbox.take("dee@example.com").get_content()

    assert (done["player"]["email"], len(done["unlinked"])) == (None, 1)
    assert not Identity.objects.exists()


@pytest.mark.parametrize("change", ["promotion", "deactivation", "password", "deletion"])
def test_a_link_does_not_outlive_the_account_as_it_was(root, manager, nobody, dee, change):
    code = issue(manager, dee)

    {
        "promotion": lambda: root.save(page(PLAYERS, dee), is_staff="on", is_superuser="on"),
        "deactivation": lambda: root.act(PLAYERS, "deactivate", dee),
        "password": lambda: dee.post(
            "/auth/password", old_password=PASSWORD, new_password=PASSWORD
        ),
        "deletion": lambda: dee.delete("/me"),
    }[change]()

    assert nobody.refusal(*using(code)) == SPENT


def test_a_superuser_helps_a_member_of_staff_back_in(root, auditor, nobody):
    nobody.send(*using(issue(root, auditor)))

    assert auditor.get("/admin/").status_code == 302
    assert logs_in(nobody, CHOSEN, "auditor")

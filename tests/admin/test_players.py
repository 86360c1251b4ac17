import pytest
from django.contrib.auth.models import Group

from clubs.models import Identity, Player
from common.models import HistoryEntry
from games.repair.audit import audit_game
from tests.admin.desk import CLUBS, GAMES, PASSWORD, PLAYERS, page, said
from tests.admin.tables import mid_hand
from tests.support.play import game_id


def signed_in(caller):
    return caller.send("GET", "/me").status_code == 200


def logs_in(caller, password, username="dee"):
    credentials = {"username": username, "password": password}
    return caller.send("POST", "/auth/login", credentials).status_code == 200


def reset(desk, player):
    return desk.save(page(PLAYERS, player, "password"), {})


def test_players_are_found_by_name_username_and_id(manager, ada, dee):
    dee.patch("/me", display_name="Delia Smith")

    assert manager.listed(PLAYERS, q="smith") == {dee.id}
    assert manager.listed(PLAYERS, q="DEE") == {dee.id}
    assert manager.listed(PLAYERS, q=ada.id[:8]) == {ada.id}
    assert manager.listed(PLAYERS, account="guest") == {ada.id}


def test_deactivating_shuts_a_player_out_until_reactivated(manager, nobody, ada, dee):
    assert manager.act(PLAYERS, "deactivate", ada, dee) == "Deactivated: 2 players."
    assert not signed_in(ada)
    assert not logs_in(nobody, PASSWORD)

    manager.act(PLAYERS, "reactivate", ada, dee)
    assert signed_in(ada)
    assert logs_in(nobody, PASSWORD)


def test_only_the_right_password_learns_that_an_account_is_deactivated(root, auditor, nobody):
    root.act(PLAYERS, "deactivate", auditor)

    for password, told in ((PASSWORD, True), ("a wrong guess", False)):
        credentials = {"username": "auditor", "password": password}
        answer = nobody.send("POST", "/auth/login", credentials)
        assert (answer.status_code, answer.json()["code"]) == (401, "invalid_credentials")
        assert ("deactivated" in answer.json()["detail"]) == told
        assert ("deactivated" in auditor.save("/admin/login/", credentials)) == told


def test_a_player_who_is_not_staff_cannot_sign_in_here(dee, client):
    answer = client.post("/admin/login/", {"username": "dee", "password": PASSWORD})

    assert "not staff" in said(answer)
    assert "_auth_user_id" not in client.session


def test_signing_out_ends_tokens_and_admin_sessions(root, manager, auditor, nobody, dee):
    root.act(PLAYERS, "sign_out", dee, manager)

    assert not signed_in(dee)
    assert logs_in(nobody, PASSWORD)
    assert manager.get("/admin/").status_code == 302
    assert auditor.get("/admin/").status_code == 200


def test_a_guest_has_no_password_to_reset(manager, ada):
    assert "A guest has no username" in reset(manager, ada)


def test_erasing_leaves_no_name_and_whole_logs(manager, club, ada, bo):
    game = mid_hand(ada)
    manager.save(page(PLAYERS, ada), display_name="Zuleika")
    manager.save(
        page(CLUBS, club), **{"memberships-0-role": "owner", "memberships-2-role": "admin"}
    )
    assert ada.get("/me")["display_name"] == "Zuleika"

    assert manager.act(PLAYERS, "erase", ada) == "Erased: 1 player."

    assert not signed_in(ada)
    assert audit_game(game_id(game)).ok
    assert "Everybody left" in manager.html(page(GAMES, game))
    assert "Zuleika" not in str([*HistoryEntry.objects.values(), *Player.objects.values()])
    assert "has been erased" in manager.act(PLAYERS, "reactivate", ada)


def test_a_superuser_appoints_staff(root, dee, client):
    auditors = Group.objects.get(name="Auditors").pk
    assert "has to be staff" in root.save(page(PLAYERS, dee), groups=auditors)

    root.save(page(PLAYERS, dee), is_staff="on", groups=auditors)

    client.post("/admin/login/", {"username": "Dee", "password": PASSWORD})
    assert client.get(GAMES).status_code == 200


def test_a_page_left_open_gives_no_access_back(root, manager):
    stale = root.form(page(PLAYERS, manager))
    root.save(page(PLAYERS, manager), is_staff=[], groups=[])

    root.save(page(PLAYERS, manager), stale, display_name="Former")

    former = Player.objects.get(pk=manager.id)
    assert (former.display_name, former.is_staff, former.groups.count()) == ("Former", False, 0)


def test_a_superuser_adds_a_player_under_the_apis_rules(root, dee):
    assert "taken" in root.save(f"{PLAYERS}add/", username="DEE")
    assert "only the letters" in root.save(f"{PLAYERS}add/", username="é ë")

    assert "added successfully" in root.save(f"{PLAYERS}add/", username="eve")

    assert not Player.objects.get(username="eve").tokens.exists()


def test_a_manager_appoints_nobody(manager, dee):
    managers = Group.objects.get(name="Club managers").pk
    power = {"is_staff": "on", "is_superuser": "on", "groups": managers, "display_name": "Boss"}

    manager.save(page(PLAYERS, dee), **power)

    assert manager.client.post(page(PLAYERS, manager), power).status_code == 403
    assert manager.client.post(f"{PLAYERS}add/", power).status_code == 403
    assert manager.client.post(f"/admin/auth/group/{managers}/change/").status_code == 403
    assert list(Player.objects.filter(is_staff=True)) == [manager.player]
    assert not Player.objects.filter(is_superuser=True).exists()
    assert not Player.objects.get(pk=dee.id).groups.exists()


def test_a_manager_cannot_touch_a_staff_account(manager, root, auditor, ada):
    for staff in (root, auditor):
        assert manager.client.post(page(PLAYERS, staff, "password")).status_code == 403
        for action in ("deactivate", "sign_out", "erase"):
            assert "Only a superuser" in manager.act(PLAYERS, action, staff)
        assert staff.get("/admin/").status_code == 200

    assert manager.act(PLAYERS, "deactivate", root, ada).endswith("Deactivated: 1 player.")


@pytest.mark.parametrize("action", ["deactivate", "erase", None])
def test_a_superuser_cannot_lock_themselves_out(root, action):
    if action:
        assert "your own account" in root.act(PLAYERS, action, root)
    else:
        assert "your own account" in root.save(page(PLAYERS, root), is_superuser=[])
    assert root.get("/admin/auth/group/").status_code == 200


def test_staff_see_and_remove_an_accounts_email_and_identities(manager, nobody, ada, dee):
    Player.objects.filter(pk=dee.id).update(email="delia@example.com")
    Identity.objects.create(player_id=dee.id, issuer="studio", subject="<b>7</b>")

    assert manager.listed(PLAYERS, q="Delia@example.com") == {dee.id}
    shown = manager.html(page(PLAYERS, dee))
    assert "delia@example.com" in shown
    assert "&lt;b&gt;7&lt;/b&gt; at studio" in shown

    manager.act(PLAYERS, "drop_other_ways_in", dee)
    assert (dee.get("/me")["email"], dee.all_of("/me/identities")) == (None, [])
    assert logs_in(nobody, PASSWORD)


def test_an_account_from_an_identity_is_registered_but_gets_no_password(root, ada):
    Player.objects.filter(pk=ada.id).update(from_identity=True)
    Identity.objects.create(player_id=ada.id, issuer="studio", subject="7")

    assert ada.id in root.listed(PLAYERS, account="registered")
    assert root.listed(PLAYERS, account="guest") == set()
    assert "is_staff" not in root.html(page(PLAYERS, ada)).partition("<form")[2]
    assert "no password" in reset(root, ada)
    root.act(PLAYERS, "drop_other_ways_in", ada)
    assert Identity.objects.exists()

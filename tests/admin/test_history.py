"""Each object's history, and the list of all staff actions."""

from django.contrib.auth.models import Group, Permission

from clubs.models import ClubChange
from common.models import HistoryEntry
from tests.admin.desk import ACTIONS, CLUBS, GAMES, GROUPS, PLAYERS, Desk, page, text


def test_a_clubs_history_has_every_change_by_todays_names(manager, club, ada, bo, cy):
    path = f"/clubs/{club['id']}"
    ada.patch(path, name=f"player {bo.id}")
    ada.patch(f"{path}/members/{bo.id}", role="admin")
    bo.delete(f"{path}/members/{cy.id}?ban=true")
    bo.delete(f"{path}/bans/{cy.id}")
    assert "will pass to Bo." in manager.choose(PLAYERS, "erase", ada).content.decode()
    manager.act(PLAYERS, "erase", ada)
    manager.act(CLUBS, "renew_join_code", club)
    assert "will be archived." in manager.choose(PLAYERS, "erase", bo).content.decode()
    bo.patch("/me", display_name="Bob")
    bo.delete(f"{path}/members/{bo.id}")

    assert manager.history(CLUBS, club) == [
        f"Erased player (member) Founded as “{club['name']}”.",
        "Bob (member) Joined with the code.",
        "Cy (member) Joined with the code.",
        f"Erased player (member) Renamed to “player {bo.id}”.",
        "Erased player (member) Made Bob admin.",
        "Bob (member) Banned Cy.",
        "Bob (member) Lifted the ban on Cy.",
        "Automatic Removed Erased player, whose account was erased.",
        "Automatic Made Bob owner, as the earliest to join.",
        "manager Given a new join code.",
        "Bob (member) Left.",
        "Automatic Archived, as no member was left.",
    ]
    assert "Ada" not in str([*ClubChange.objects.values(), *HistoryEntry.objects.values()])


def test_one_list_has_the_staff_actions_that_its_reader_may_see(root, manager, club, ada, cy):
    game = ada.solo()
    manager.act(GAMES, "end", game)
    manager.save(page(CLUBS, club), **{"memberships-0-ban": "on"})
    root.act(PLAYERS, "deactivate", cy)
    view_game = Permission.objects.get(codename="view_game")
    root.save(f"{GROUPS}add/", name="Referees", permissions=view_game.pk)
    referee = Desk("referee", group="Referees")

    def listed(desk, **params):
        return text(desk.html(ACTIONS, **params).split("<tbody>")[1].replace("</td>", " "))

    assert "root Referees Named “Referees”. Granted: See, replay" in listed(root)
    assert f"root Cy #{cy.player['tag']} deactivated Deactivated." in listed(manager)
    assert f"manager {club['name']} Banned Cy." in listed(manager)
    assert [len(desk.listed(ACTIONS)) for desk in (root, manager, referee)] == [4, 3, 1]
    assert "Ended." in listed(referee)
    assert len(root.listed(ACTIONS, q="manager")) == len(root.listed(ACTIONS, q=cy.id)) == 2
    assert len(root.listed(ACTIONS, kind="club")) == 1
    assert Desk("idle").get(ACTIONS).status_code == 403
    for what in ("change", "delete"):
        assert (
            root.client.post(page(ACTIONS, HistoryEntry.objects.first(), what)).status_code == 403
        )

    root.client.post(page(GROUPS, Group.objects.get(name="Referees"), "delete"), {"post": "yes"})
    assert "root Referees (deleted) Deleted." in listed(root)

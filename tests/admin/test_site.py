"""What holds across the admin: who may do what, query counts, escaping and bad addresses."""

from uuid import uuid4

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.db import connection

from common import limits
from games.admin import permissions
from tests.admin.desk import (
    ACTIONS,
    CLUBS,
    GAMES,
    GROUPS,
    INVITES,
    PASSWORD,
    PLAYERS,
    RATINGS,
    REPORTS,
    TICKETS,
    Desk,
    page,
    said,
    text,
)
from tests.support.queries import recorded_queries

LISTS = (CLUBS, PLAYERS, GAMES, INVITES, REPORTS, TICKETS, RATINGS, ACTIONS)


@pytest.fixture
def limited(settings):
    """Rate limits on, and an address that no other test has spent."""
    settings.RATE_LIMITS = True
    return {"REMOTE_ADDR": f"fd00:{uuid4().hex[:4]}:{uuid4().hex[:4]}:{uuid4().hex[:4]}::1"}


def held(group):
    return set(Group.objects.get(name=group).permissions.values_list("codename", flat=True))


def test_migrate_keeps_an_operators_choices_and_grants_only_a_new_permission(db):
    managers = permissions.allowed().keys() - {"add_player"}
    assert held("Club managers") == managers
    assert held("Auditors") == {name for name in managers if name.startswith("view_")}
    assert {"view_game", "view_ticket", "change_entrant"} < managers
    Group.objects.filter(name="Auditors").delete()
    Permission.objects.get(codename="delete_player").group_set.clear()
    Permission.objects.filter(codename="change_club").delete()  # as before the version that adds it

    call_command("migrate", verbosity=0)

    assert not Group.objects.filter(name="Auditors").exists()
    assert held("Club managers") == managers - {"delete_player"}


def test_groups_and_permissions_say_what_they_allow(root, dee):
    Permission.objects.get(codename="delete_player").group_set.clear()
    offered = text(root.html(f"{GROUPS}add/"))

    assert "Erase players | Can delete player" in offered
    assert offered.count(" | Can ") == len(permissions.allowed())
    for shown in (root.html(GROUPS), root.html(page(PLAYERS, dee))):
        assert "Cancel invites." in shown
        assert "Erase players" not in shown


def test_deactivated_players_and_archived_clubs_are_marked(manager, club, ada, bo):
    game = ada.duo(club, bo)
    manager.act(PLAYERS, "deactivate", bo)
    manager.act(CLUBS, "archive", club)

    for path in (page(CLUBS, club), page(GAMES, game), INVITES):
        assert f"Bo #{bo.player['tag']} deactivated" in text(manager.html(path)), path
    for path in (CLUBS, page(CLUBS, club), page(PLAYERS, ada), GAMES, page(GAMES, game), INVITES):
        assert f"{club['name']} archived" in text(manager.html(path)), path


def test_an_actions_page_needs_its_permission_and_changes_nothing(manager, auditor, ada):
    game = ada.solo()
    [(address, _)] = manager.choose(f"{GAMES}?mode__exact=solo", "end", game).redirect_chain

    assert auditor.client.get(address).status_code == 403
    shown = manager.client.get(f"{address}&confirmed=yes")
    assert shown.context["back"] == f"{GAMES}?mode__exact=solo"
    assert ada.get(game)["status"] == "active"
    assert "at a time" in said(manager.client.get(f"{GAMES}action/end/?ids=x", follow=True))
    assert manager.get(f"{GAMES}action/download/").status_code == 404


def test_an_auditor_sees_all_but_the_join_code_and_changes_nothing(auditor, club, ada, bo, dee):
    game = ada.duo(club)
    invite = ada.post(f"{game}/invites", player=bo.id)

    pages = auditor.crawl()

    assert {page(CLUBS, club), page(GAMES, game), page(INVITES, invite)} <= pages.keys()
    assert not [address for address, html in pages.items() if club["join_code"] in html]
    for address in (page(CLUBS, club), page(PLAYERS, dee), page(PLAYERS, dee, "password")):
        assert auditor.client.post(address, {"name": "x", "display_name": "x"}).status_code == 403
    for path, thing, actions in [
        (CLUBS, club, ("archive", "renew_join_code")),
        (PLAYERS, ada, ("deactivate", "reactivate", "sign_out", "erase")),
        (GAMES, game, ("end",)),
        (INVITES, invite, ("cancel",)),
    ]:
        for action in actions:
            auditor.choose(path, action, thing, confirmed="yes")
    assert ada.get(game)["invite"]["status"] == "pending"
    assert ada.get(f"/clubs/{club['id']}") == club


def test_every_page_of_a_game_needs_the_permission(ada, client):
    game, idle = ada.solo(), Desk("idle")

    for what in ("change", "history", "replay", "events", "position"):
        assert client.get(page(GAMES, game, what)).url.startswith("/admin/login/")
        assert idle.get(page(GAMES, game, what)).status_code == 403
    assert idle.get(f"{CLUBS}players/").status_code == 403
    assert idle.choose(GAMES, "audit", game).status_code == 403


def test_lists_and_a_clubs_page_take_a_constant_number_of_queries(root, nobody, ada, club):
    def grow(times):
        for _ in range(times):
            host, guest, banned = nobody.guest(), nobody.guest(), nobody.guest()
            host.duo(host.found_club(guest), guest)
            for newcomer in (host, banned):
                newcomer.post("/clubs/join", code=club["join_code"])
            ada.delete(f"/clubs/{club['id']}/members/{banned.id}?ban=true")
            root.save(page(CLUBS, club), newcomer=guest.id)
            root.act(
                REPORTS,
                "suspend",
                host.post("/reports", player=banned.id, reason="abuse"),
                reason="Rude",
            )
            host.post("/queue", **{"with": guest.id})

    def queries(path):
        with recorded_queries() as run:
            root.html(path)
        assert run
        return len(run)

    paths = (
        *LISTS,
        "/admin/",
        page(PLAYERS, ada),
        page(CLUBS, club),
        page(CLUBS, club, "history"),
        f"{CLUBS}players/",
    )
    grow(1)
    queries(page(CLUBS, club))  # fills Django's cache of content types
    few = [queries(path) for path in paths]
    grow(4)

    assert [queries(path) for path in paths] == few


def test_names_holding_html_stay_text(root, nobody):
    name = "<i id=x>\"'{0}%s&amp;"
    host, partner, banned = (nobody.guest(name) for _ in range(3))
    club = host.found_club(partner, banned, name=name)
    host.delete(f"/clubs/{club['id']}/members/{banned.id}?ban=true")
    game = host.duo(club, partner)
    report = host.post("/reports", player=partner.id, reason="name", game=game[-36:], note=name)
    answers = [
        root.choose(REPORTS, "reset_name", report),
        root.choose(GAMES, "audit", game),
        root.choose(PLAYERS, "erase", host),
        root.choose(PLAYERS, "sign_out", banned, confirmed="yes"),
        root.client.post(page(CLUBS, club), root.form(page(CLUBS, club)), follow=True),
        root.client.post(f"{CLUBS}add/", {"name": "", "owner": host.id}),
    ]

    pages = [answer.content.decode() for answer in answers]
    pages += [html for html in root.crawl().values() if "<html" in html]

    assert sum("&lt;i id=x&gt;" in html for html in pages) > 15
    assert not [html for html in pages if "<i id=x>" in html]


@pytest.mark.parametrize(
    "query",
    [
        "q=%00",
        "q=" + "a+" * 2000,
        "q=%22",
        "q=00000000-----",
        "p=99999999999999999999",
        "o=-99.x",
        "club=x",
        "club=%00",
        "status=x",
        "status__exact=%00",
        "variant=",
        "account=x",
        "played=x",
        "player=x",
        "state=x",
        "q=%23abcd+%230000",
        "created_at__year=9999",
        "created_at__year=" + "9" * 30,
        "created_at__month=" + "9" * 30,
        "created_at__month=13&created_at__day=1",
        "created_at__year=2026&created_at__day=x",
        "created_at__gte=x",
    ],
    ids=lambda query: query[:40],
)
def test_a_bad_address_is_never_a_server_error(root, ada, query):
    ada.solo()
    for path in (*LISTS, "/admin/auth/group/"):
        assert root.client.get(f"{path}?{query}", follow=True).status_code in (200, 400)


@pytest.mark.django_db(transaction=True)
def test_a_date_that_the_database_refuses_is_a_bad_lookup(root):
    answer = root.get(GAMES, created_at__lt="0001-01-01T00:00+23:00")

    if connection.vendor == "sqlite":
        assert answer.url == f"{GAMES}?e=1"
    else:  # whose calendar goes further back
        assert answer.status_code == 200


def test_an_unknown_object_is_not_found(root):
    for path in (CLUBS, PLAYERS, GAMES, INVITES, REPORTS):
        for missing in (uuid4(), "x", "%00"):
            assert "exist" in said(root.client.get(f"{path}{missing}/change/", follow=True))
    for what in ("replay", "events", "position"):
        assert root.get(page(GAMES, uuid4(), what)).status_code == 404


def test_logins_share_the_apis_limit_however_the_name_is_spelt(root, client, limited):
    def log_in(username, password):
        return client.post("/admin/login/", {"username": username, "password": password}, **limited)

    spellings = ["root", "ROOT", " root ", "\uff52oot"]
    for attempt in range(limits.PASSWORD_TRIES.most):
        assert log_in(spellings[attempt % 4], "wrong").status_code == 200

    refused = log_in("root", PASSWORD)

    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= limits.PASSWORD_TRIES.seconds
    assert b"Try again in" in refused.content
    assert client.get("/admin/").status_code == 302
    credentials = {"username": "root", "password": PASSWORD}
    by_api = client.post("/api/v1/auth/login", credentials, "application/json", **limited)
    assert by_api.status_code == 429


def test_changing_ones_own_password_signs_other_devices_out(root, nobody, limited):
    device = nobody.signed_in(
        root.client.post(
            "/api/v1/auth/login",
            {"username": "root", "password": PASSWORD},
            "application/json",
            **limited,
        ).json()
    )
    new = {"new_password1": "another tune 42", "new_password2": "another tune 42"}

    def change(old):
        return root.client.post("/admin/password_change/", new | {"old_password": old}).status_code

    assert change(PASSWORD) == 302
    assert device.send("GET", "/me").status_code == 401
    assert root.get("/admin/").status_code == 200
    assert [change("wrong") for _ in range(limits.PASSWORD_TRIES.most)][-2:] == [200, 429]

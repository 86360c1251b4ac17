import pytest

from clubs.membership.admin import members
from clubs.models import Club, Membership
from common import limits
from tests.admin.desk import CLUBS, PLAYERS, form_in, page

# The rows of the `club` fixture, whose latest visitor comes first.
CY, BO, ADA = "memberships-0", "memberships-1", "memberships-2"


def roles(club):
    rows = Membership.objects.filter(club=club["id"])
    return dict(rows.values_list("player__display_name", "role"))


def test_clubs_are_found_by_name_and_id(manager, club, bo):
    other = bo.found_club(name="Sunday Whist")

    assert manager.listed(CLUBS, q="whist") == {other["id"]}
    assert manager.listed(CLUBS, q=club["id"]) == {club["id"]}


def test_one_save_renames_adds_promotes_and_bans(manager, club, ada, cy, outsider):
    changes = {f"{BO}-role": "admin", f"{CY}-ban": "on"}
    said = manager.save(page(CLUBS, club), name="Friday", newcomer=outsider.id, **changes)

    assert "changed successfully" in said
    assert roles(club) == {"Ada": "owner", "Bo": "admin", "Oz": "member"}
    assert ada.get(f"/clubs/{club['id']}")["name"] == "Friday"
    assert cy.send("POST", "/clubs/join", {"code": club["join_code"]}).status_code == 403
    assert (
        manager.history(CLUBS, club)[-1]
        == "manager Added Oz. Renamed from “Tuesday Spades” to “Friday”. Banned Cy. "
        "Changed Bo from member to admin."
    )


def test_the_banned_are_added_only_once_the_ban_is_lifted(manager, club, cy):
    manager.save(page(CLUBS, club), **{f"{CY}-ban": "on"})

    assert "banned" in manager.save(page(CLUBS, club), newcomer=cy.id)
    assert "Cy" not in roles(club)
    manager.save(page(CLUBS, club), newcomer=cy.id, **{"bans-0-lift": "on"})
    assert roles(club)["Cy"] == "member"


@pytest.mark.parametrize("change", [{"role": "member"}, {"remove": "on"}, {"ban": "on"}])
def test_the_last_owner_stays_and_nothing_else_is_saved(manager, club, outsider, change):
    before = roles(club)
    changes = {f"{ADA}-{name}": value for name, value in change.items()} | {f"{CY}-remove": "on"}

    said = manager.save(page(CLUBS, club), name="Half", newcomer=outsider.id, **changes)

    assert "Nothing was saved. Ada: This is the club's last owner." in said
    assert roles(club) == before
    assert Club.objects.get().name == club["name"]


def test_a_club_is_handed_over_in_one_save(manager, club):
    manager.save(page(CLUBS, club), **{f"{ADA}-remove": "on", f"{CY}-role": "owner"})

    assert roles(club) == {"Bo": "member", "Cy": "owner"}


def test_a_club_left_empty_is_archived_once_confirmed_and_can_be_reopened(manager, club, bo):
    everyone = {f"{row}-remove": "on" for row in (ADA, BO, CY)}
    assert "archives the club" in manager.save(page(CLUBS, club), **everyone)
    assert len(roles(club)) == 3

    manager.save(page(CLUBS, club), archive="on", **everyone)
    assert Club.objects.get().archived_at
    assert "Automatic Archived, as no member was left." in manager.history(CLUBS, club)

    reopen = page(CLUBS, club, "reopen")
    assert "Choose an owner" in manager.save(reopen, {})
    assert Club.objects.get().archived_at
    assert "open again" in manager.save(reopen, {"owner": bo.id})
    assert bo.get(f"/clubs/{club['id']}")["role"] == "owner"
    assert Club.objects.get().join_code != club["join_code"]
    assert manager.history(CLUBS, club)[-1] == "manager Reopened for Bo."
    assert "The club is open" in manager.save(reopen, {})


def test_an_archived_club_reopens_with_its_members(manager, auditor, club):
    before = roles(club)
    manager.act(CLUBS, "archive", club)

    assert auditor.client.post(page(CLUBS, club, "reopen")).status_code == 403
    assert "open again" in manager.save(page(CLUBS, club, "reopen"), {})
    assert roles(club) == before


def test_a_form_sent_twice_founds_one_club(manager, ada):
    form = manager.form(f"{CLUBS}add/") | {"name": "Once", "owner": ada.id}

    for said in ("added successfully", "already so"):
        assert said in manager.save(f"{CLUBS}add/", form)

    assert manager.history(CLUBS, Club.objects.get()) == ["manager Founded for Ada."]
    manager.save(f"{CLUBS}add/", form, name="Another")
    assert Club.objects.count() == 2


def test_a_form_is_kept_when_a_member_left_meanwhile(manager, club, bo):
    form = manager.form(page(CLUBS, club)) | {"name": "Typed", f"{CY}-role": "admin"}
    bo.delete(f"/clubs/{club['id']}/members/{bo.id}")

    refused = manager.client.post(page(CLUBS, club), form)
    manager.save(page(CLUBS, club), form_in(refused.content.decode()))

    assert b"members changed" in refused.content
    assert roles(club) == {"Ada": "owner", "Cy": "admin"}
    assert Club.objects.get().name == "Typed"


def test_a_page_left_open_undoes_nothing(manager, club, ada, bo, cy):
    stale = manager.form(page(CLUBS, club))
    ada.patch(f"/clubs/{club['id']}/members/{bo.id}", role="admin")
    ada.patch(f"/clubs/{club['id']}", name="Newer")

    manager.save(page(CLUBS, club), stale, **{f"{CY}-role": "admin"})
    assert roles(club) == {"Ada": "owner", "Bo": "admin", "Cy": "admin"}
    assert Club.objects.get().name == "Newer"

    bo.delete(f"/clubs/{club['id']}/members/{bo.id}")
    assert "members changed" in manager.save(page(CLUBS, club), stale, **{f"{CY}-ban": "on"})
    assert "Cy" in roles(club)


def test_a_big_club_is_edited_a_page_at_a_time(manager, club, monkeypatch):
    monkeypatch.setattr(members, "ROWS_A_PAGE", 2)
    Membership.objects.update(role="owner")
    assert "?memberships=2" in manager.html(page(CLUBS, club))
    second = manager.form(page(CLUBS, club), memberships=2)

    manager.save(page(CLUBS, club), second, **{"memberships-0-remove": "on"})

    assert set(roles(club)) == {"Cy", "Bo"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": " "}, "required"),
        ({"name": "a\u202eb"}, "control characters"),
        ({"name": "a\0b"}, "control characters"),
        ({"name": "x" * 65}, "at most 64"),
        ({"newcomer": "nobody"}, "not a valid UUID"),
        ({f"{BO}-role": "king"}, "valid choice"),
        ({f"{BO}-id": "0"}, "members changed"),
        ({"memberships-TOTAL_FORMS": "4"}, "members changed"),
    ],
)
def test_bad_input_is_explained(manager, club, changes, words):
    assert words in manager.save(page(CLUBS, club), **changes)
    assert Club.objects.get().name == club["name"]
    assert roles(club) == {"Ada": "owner", "Bo": "member", "Cy": "member"}


def test_a_new_club_has_an_owner_and_obeys_the_cap(manager, ada, settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "CLUBS", limits.Cap("clubs for one player", 1))

    manager.save(f"{CLUBS}add/", name="First", owner=ada.id)
    said = manager.save(f"{CLUBS}add/", name="Second", owner=ada.id)

    assert "The limit is 1 clubs" in said
    assert [(club["name"], club["role"]) for club in ada.all_of("/clubs")] == [("First", "owner")]
    assert Club.objects.count() == 1


def test_the_player_picker_tells_namesakes_apart_and_skips_the_inactive(manager, nobody):
    first, second = nobody.guest("Sam"), nobody.guest("Sam")
    manager.act(PLAYERS, "deactivate", second)

    assert manager.get(f"{CLUBS}players/", term="sam").json()["results"] == [
        {"id": first.id, "text": f"Sam (guest {first.id[:8]})"}
    ]


def test_a_new_join_code_is_confirmed_and_retires_the_old(manager, club, outsider):
    assert b"old code stops working" in manager.choose(CLUBS, "renew_join_code", club).content
    assert Club.objects.get().join_code == club["join_code"]

    manager.act(CLUBS, "renew_join_code", club)

    assert outsider.send("POST", "/clubs/join", {"code": club["join_code"]}).status_code == 404
    assert Club.objects.get().join_code in manager.html(page(CLUBS, club))


def test_an_archived_club_is_closed_to_players_and_to_edits(manager, club, ada):
    stale = manager.form(page(CLUBS, club))

    assert manager.act(CLUBS, "archive", club) == "Archived: 1 club."

    assert ada.all_of("/clubs") == []
    assert manager.listed(CLUBS, state="archived") == {club["id"]}
    assert "name" not in manager.form(page(CLUBS, club))
    assert "archived" in manager.save(page(CLUBS, club), stale, name="Again")
    assert "archived" in manager.act(CLUBS, "renew_join_code", club)

"""DELETE /me."""

from games.audit.checker import audit_log
from games.models import Event
from tests.api.world import everything_stored, register


def test_the_name_and_every_way_in_are_erased(nobody):
    ada = register(nobody, "lovelace")
    ada.found_club()
    ada.solo()

    ada.delete("/me")

    assert ada.refusal("GET", "/me") == (401, "not_authenticated")
    assert "lovelace" not in repr(everything_stored())
    assert register(nobody, "lovelace").id != ada.id


def test_the_player_leaves_unfinished_games_and_the_logs_stay_whole(ada, bo, cy, club):
    duo, solo = ada.duo(club, bo), ada.solo(club=club["id"])
    before = set(Event.objects.values_list("hash", flat=True))

    ada.delete("/me")

    south = bo.get(duo)["seats"]["south"]
    assert (south["left"], south["bot"]) == (True, True)
    assert south["player"] == {
        "id": ada.id,
        "display_name": None,
        "tag": ada.player["tag"],
        "metadata": {},
    }
    assert (bo.get(duo)["status"], cy.get(solo)["status"]) == ("active", "abandoned")
    assert before < set(Event.objects.values_list("hash", flat=True))
    record = cy.get(f"{solo}/record")
    assert record["players"]["south"] is None
    audited = audit_log(record["game"], record["events"], must_be_over=True)
    assert audited.last_hash == cy.get(solo)["log_hash"]


def test_open_invites_are_closed(ada, bo, cy, club):
    sent = ada.post(f"{ada.duo(club)}/invites", player=bo.id)
    table = cy.duo(club)
    received = cy.post(f"{table}/invites", player=ada.id)

    ada.delete("/me")

    assert bo.get(f"/invites/{sent['id']}")["status"] == "cancelled"
    assert cy.get(f"/invites/{received['id']}")["status"] == "declined"
    assert cy.post(f"{table}/invites", player=bo.id)["status"] == "pending"


def test_the_longest_standing_member_succeeds_the_last_owner(ada, bo, cy, club):
    members = f"/clubs/{club['id']}/members"
    ada.patch(f"{members}/{cy.id}", role="admin")

    ada.delete("/me")

    roles = [(row["player"]["id"], row["role"]) for row in bo.all_of(members)]
    assert roles == [(bo.id, "owner"), (cy.id, "admin")]


def test_nobody_is_promoted_while_an_owner_remains(ada, bo, cy, club):
    members = f"/clubs/{club['id']}/members"
    ada.patch(f"{members}/{cy.id}", role="owner")

    ada.delete("/me")

    assert [row["role"] for row in bo.all_of(members)] == ["member", "owner"]


def test_a_club_left_empty_is_archived(ada, bo):
    club = ada.found_club()

    ada.delete("/me")

    assert bo.refusal("POST", "/clubs/join", {"code": club["join_code"]}) == (404, "not_found")

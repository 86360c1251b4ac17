"""Blocking and reporting a player."""

from uuid import uuid4

import pytest

from clubs.models import NOTE_LENGTH, Block, Report


def blocked_by(caller):
    return [row["player"]["display_name"] for row in caller.all_of("/me/blocks", limit=1)]


def test_blocks_are_the_callers_own_and_repeating_is_harmless(ada, bo, cy):
    for other in (bo, cy, bo):
        ada.put(f"/me/blocks/{other.id}")
    bo.delete(f"/me/blocks/{ada.id}")
    assert (blocked_by(ada), blocked_by(bo)) == (["Cy", "Bo"], [])

    for _ in range(2):
        ada.delete(f"/me/blocks/{cy.id}")
    assert blocked_by(ada) == ["Bo"]


def test_a_block_keeps_two_apart_both_ways_until_it_is_lifted(ada, bo, club):
    ada.put(f"/me/blocks/{bo.id}")

    for host, other in [(ada, bo), (bo, ada)]:
        code, duo = host.table()[1], host.duo(club)
        assert other.refusal("POST", f"/tables/{code}/join") == (403, "forbidden")
        assert host.refusal("POST", f"{duo}/invites", {"player": other.id}) == (403, "forbidden")

    ada.delete(f"/me/blocks/{bo.id}")
    assert ada.post(f"/tables/{code}/join")["you"]


def test_only_another_player_who_exists_is_blocked_or_reported(ada, bo):
    bo.delete("/me")

    for player, answer in [
        (ada.id, (400, "invalid")),
        (bo.id, (404, "not_found")),
        (str(uuid4()), (404, "not_found")),
    ]:
        assert ada.refusal("PUT", f"/me/blocks/{player}") == answer
        assert ada.refusal("POST", "/reports", {"player": player, "reason": "name"}) == answer
    assert (Block.objects.count(), Report.objects.count()) == (0, 0)


def test_a_report_keeps_the_name_of_the_time_and_a_retry_adds_nothing(ada, bo, club):
    game = ada.get(ada.duo(club, bo))["id"]
    told = {"player": bo.id, "reason": "cheating", "game": game, "note": "Knew my\nhand ♠"}

    first, again = (ada.post("/reports", **told) for _ in range(2))
    other = ada.post("/reports", **told | {"note": None})
    bo.patch("/me", display_name="Innocent")

    assert first == again != other
    report = Report.objects.get(pk=first["id"])
    assert [str(report.reporter_id), str(report.player_id)] == [ada.id, bo.id]
    assert (report.name, str(report.game_id), report.note) == ("Bo", game, told["note"])


def test_a_reports_game_is_one_that_the_caller_reads_and_the_player_sat_in(ada, bo, cy, club):
    game = ada.duo(club, bo)
    bo.post(f"{game}/leave")
    told = {"player": bo.id, "reason": "quitting", "game": ada.get(game)["id"]}

    assert cy.post("/reports", **told)["id"]
    assert ada.guest().refusal("POST", "/reports", told) == (404, "not_found")
    assert ada.refusal("POST", "/reports", told | {"player": cy.id}) == (400, "invalid")


@pytest.mark.parametrize(
    "wrong", [{"reason": "luck"}, {"note": "x" * (NOTE_LENGTH + 1)}, {"note": "a\0b"}]
)
def test_a_bad_report_names_its_field(ada, bo, wrong):
    answer = ada.send("POST", "/reports", {"player": bo.id, "reason": "abuse"} | wrong)

    assert [error["field"] for error in answer.json()["errors"]] == list(wrong)


def test_deleting_an_account_takes_its_blocks_name_and_words_with_it(ada, bo, cy):
    for by, other in [(ada, bo), (bo, ada), (ada, cy)]:
        by.put(f"/me/blocks/{other.id}")
        by.post("/reports", player=other.id, reason="abuse", note="Rude")

    bo.delete("/me")

    assert (blocked_by(ada), Block.objects.count()) == (["Cy"], 1)
    assert set(Report.objects.values_list("name", "note", "outcome")) == {
        ("", "", "open"),
        ("Ada", "", "open"),
        ("Cy", "Rude", "open"),
    }

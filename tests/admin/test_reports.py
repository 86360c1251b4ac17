"""The queue of reports."""

from uuid import uuid4

import pytest
from django.contrib.auth.models import Permission

from clubs.models import Report
from tests.admin.desk import ACTIONS, GAMES, PLAYERS, REPORTS, Desk, id_of, page, said, text


def report(by, player, **more):
    return by.post("/reports", **{"player": player.id, "reason": "name"} | more)["id"]


def outcome(filed):
    return Report.objects.get(pk=filed).outcome


def test_the_oldest_open_report_is_first_and_any_can_be_found(manager, ada, bo, cy, clock):
    filed = []
    for by, player, reason in [(ada, bo, "name"), (cy, bo, "abuse"), (ada, cy, "quitting")]:
        filed.append(report(by, player, reason=reason))
        clock.advance(seconds=1)
    manager.act(REPORTS, "dismiss", filed[0])

    rows = manager.get(REPORTS).context["cl"].result_list

    assert [str(row.pk) for row in rows] == [*filed[1:], filed[0]]
    assert manager.listed(REPORTS, outcome="open", q=bo.id) == {filed[1]}
    assert manager.listed(REPORTS, reason="quitting") == manager.listed(REPORTS, q="cy ada")
    assert "Reports 2, reporters 2" in text(manager.html(page(REPORTS, filed[0])))


def test_a_report_is_beside_its_replay_for_those_who_may_see_games(auditor, ada, bo, club):
    game = ada.duo(club, bo)
    bo.post(f"{game}/leave")
    filed = report(ada, bo, reason="quitting", game=id_of(game), note="Ran off")
    bo.patch("/me", display_name="Bob")
    narrow = Desk("narrow")
    narrow.player.user_permissions.add(Permission.objects.get(codename="view_report"))

    html = auditor.html(page(REPORTS, filed))

    for words in ("Player: Bob", "Name at the time: Bo ", "Ran off", "finished 0, left 1"):
        assert words in text(html)
    assert f'data-events="{page(GAMES, game, "events")}"' in html
    assert "data-events" not in narrow.html(page(REPORTS, filed))
    assert auditor.listed(REPORTS, q=id_of(game)[:8]) == {filed}


def test_dismissing_leaves_the_player_alone_and_closes_the_report_for_good(manager, ada, bo):
    filed = report(ada, bo)

    assert manager.act(REPORTS, "dismiss", filed) == "Dismissed: 1 report."

    assert "already so" in manager.act(REPORTS, "dismiss", filed)
    for action in ("reset_name", "suspend"):
        assert "closed already" in manager.act(REPORTS, action, filed, reason="Rude")
    assert (outcome(filed), bo.get("/me")["display_name"]) == ("dismissed", "Bo")
    assert (manager.history(REPORTS, filed), manager.history(PLAYERS, bo)) == (
        ["manager Dismissed."],
        [],
    )
    assert report(ada, bo) != filed


def test_resetting_a_name(manager, ada, bo):
    filed = report(ada, bo)

    manager.act(REPORTS, "reset_name", filed)

    assert bo.get("/me")["display_name"] == f"Player {bo.player['tag']}"
    assert (outcome(filed), manager.history(REPORTS, filed)) == (
        "name_reset",
        ["manager Name reset."],
    )
    assert manager.history(PLAYERS, bo) == [
        f"manager Name reset and locked, on report {filed[:8]}. "
        f"From “Bo” to “Player {bo.player['tag']}”."
    ]
    assert bo.reason("PATCH", "/me", {"display_name": "Bo"}) == (403, "name_locked")
    manager.act(PLAYERS, "unlock_name", bo)
    assert bo.patch("/me", display_name="Bo")["display_name"] == "Bo"


def test_a_suspension_needs_a_reason_and_lasts_as_long_as_was_chosen(manager, ada, bo, clock):
    filed = report(ada, bo, reason="abuse")
    assert "required" in manager.act(REPORTS, "suspend", filed, until="3")
    assert outcome(filed) == "open"

    manager.act(REPORTS, "suspend", filed, until="3", reason="Shouted")

    assert (outcome(filed), bo.reason("GET", "/me")) == ("suspended", (401, "suspended"))
    [entry] = manager.history(PLAYERS, bo)
    assert entry.startswith("manager Suspended until ")
    assert entry.endswith(f"on report {filed[:8]}. Reason: Shouted")
    assert "Player suspended." in manager.html(ACTIONS, kind="report")
    clock.advance(days=3)
    assert bo.get("/me")


@pytest.mark.parametrize("action", ["reset_name", "suspend"])
def test_a_report_gives_no_power_over_a_player_that_staff_lack(manager, auditor, ada, bo, action):
    of_bo, of_staff = report(ada, bo), report(ada, auditor)
    clerk = Desk("clerk")
    clerk.player.user_permissions.add(Permission.objects.get(codename="change_report"))

    for desk in (auditor, clerk):
        desk.choose(REPORTS, action, of_bo, confirmed="yes", reason="Rude")
    auditor.choose(REPORTS, "dismiss", of_bo, confirmed="yes")

    assert "Only a superuser" in manager.act(REPORTS, action, of_staff, reason="Rude")
    assert (outcome(of_bo), outcome(of_staff)) == ("open", "open")
    assert bo.get("/me")["display_name"] == "Bo"
    assert clerk.act(REPORTS, "dismiss", of_bo) == "Dismissed: 1 report."


@pytest.mark.parametrize("rank", [{"group": "Club managers"}, {"superuser": True}], ids=str)
def test_staff_learn_nothing_of_the_reports_about_themselves(root, ada, bo, rank):
    accused = Desk("accused", **rank)
    other, closed = report(bo, ada), report(bo, accused)
    root.act(REPORTS, "reset_name", closed)
    waiting = report(ada, accused, reason="abuse", note="Shouted")
    root.act(REPORTS, "dismiss", other)

    for search in ({}, {"q": accused.id}, {"q": "ada"}, {"q": waiting}, {"outcome": "open"}):
        assert accused.listed(REPORTS, **search) <= {other}
    assert accused.get(REPORTS).context["cl"].result_count == 1
    for search in ({}, {"kind": "report"}, {"q": "report"}, {"q": closed}, {"q": accused.id}):
        rows = accused.get(ACTIONS, **search).context["cl"].result_list
        assert {row.object_id for row in rows} <= {other}
    for what in ("change", "history"):
        answers = [accused.get(page(REPORTS, each, what)) for each in (closed, waiting, uuid4())]
        assert {(each.status_code, each["Location"]) for each in answers} == {(302, "/admin/")}
    accused.html("/admin/")  # which shows the messages that name the ids asked for
    assert "Select from 1" in said(
        accused.client.get(f"{REPORTS}action/dismiss/?ids={waiting}", follow=True)
    )
    accused.choose(REPORTS, "dismiss", waiting, confirmed="yes")
    accused.choose(REPORTS, "dismiss", other, confirmed="yes", select_across="1", index="0")

    assert outcome(waiting) == "open"
    everything = " ".join(accused.crawl().values())
    assert [each for each in (closed[:8], waiting[:8], "Shouted") if each in everything] == []
    assert root.listed(REPORTS) == {other, closed, waiting}
    assert f"on report {closed[:8]}." in root.history(PLAYERS, accused)[0]

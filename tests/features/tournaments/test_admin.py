"""Tournaments in the admin."""

from games.features.tournaments.models import Entrant
from tests.admin.conftest import auditor, manager
from tests.admin.desk import page, text
from tests.features.tournaments.playing import close, rows, score, set_pars
from tests.support.play import game_id

__all__ = ["auditor", "manager"]
TOURNAMENTS, ENTRANTS = "/admin/tournaments/tournament/", "/admin/tournaments/entrant/"


def entry_of(player):
    return str(Entrant.objects.get(player=player.id).pk)


def test_staff_list_tournaments_and_their_entrants(auditor, ada, cy, event, clock):
    daily = ada.get("/tournaments/daily")["id"]
    score(ada, event, 47)
    score(cy, event, 0)
    set_pars(event, 13, 0)

    assert auditor.listed(TOURNAMENTS, status="open") == {str(game_id(event)), daily}
    assert auditor.listed(TOURNAMENTS, club="none") == {daily}
    assert auditor.listed(ENTRANTS, tournament=daily) == set()
    assert auditor.listed(ENTRANTS, tournament=game_id(event), standing="guest") == {entry_of(cy)}
    assert "Rank 1, 1 of 2 played Sealed" in text(auditor.html(ENTRANTS).replace("</td>", " "))
    assert auditor.get(TOURNAMENTS, secret__startswith="a").status_code == 400
    close(clock)
    assert "Board 1: Par +13" in text(auditor.html(page(TOURNAMENTS, event)))
    assert "Board 1, finished with +47" in text(auditor.html(page(ENTRANTS, entry_of(ada))))


def test_a_struck_entrant_leaves_the_standings_and_the_reason_is_logged(manager, ada, bo, event):
    score(ada, event, 10)
    score(bo, event, 99)
    set_pars(event, 0, 0)
    assert [row[0] for row in rows(ada, event)] == ["bo_", "ada"]
    address = page(ENTRANTS, entry_of(bo))
    form = manager.form(address)

    assert "required" in manager.save(address, form, reason=" ")
    assert "successfully" in manager.save(address, form, reason="Second <b>account</b>")

    assert rows(ada, event) == [("ada", 1, 1, 50, 10)]
    assert [row["score"] for row in ada.all_of(f"{event}/boards/1")] == [10]
    assert (bo.get(event)["you"]["rank"], bo.get(event)["ranked"]) == (None, 1)
    assert "not in the standings" in manager.save(address, form, reason="Again")
    [entry] = manager.history(ENTRANTS, entry_of(bo))
    assert entry.endswith("Struck from the standings: Second <b>account</b>")


def test_nobody_is_struck_by_an_auditor_or_after_the_close(manager, auditor, ada, event, clock):
    score(ada, event, 10)
    address = page(ENTRANTS, entry_of(ada))
    form = manager.form(address)

    assert auditor.client.post(address, {"reason": "Why not"}).status_code == 403
    close(clock)
    assert "reason" not in manager.form(address)
    assert "has closed" in manager.save(address, form, reason="Too late")
    assert ada.get(event)["you"]["rank"] == 1

"""Tournaments in the admin."""

import re
from functools import partial

import pytest

from clubs.models import Report
from games.features.tournaments.models import Entrant
from tests.admin.conftest import auditor, manager
from tests.admin.desk import CLUBS, GAMES, PLAYERS, REPORTS, page, panel, said, text
from tests.features.tournaments.playing import close, finish, rows, score, set_pars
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
    strike = partial(manager.act, ENTRANTS, "strike", entry_of(bo))

    assert "cannot be undone" in manager.choose(ENTRANTS, "strike", entry_of(bo)).text
    assert "required" in strike(reason=" ")
    assert strike(reason="Second <b>account</b>") == "Struck from the standings: 1 entrant."

    assert rows(ada, event) == [("ada", 1, 1, 50, 10)]
    assert [row["score"] for row in ada.all_of(f"{event}/boards/1")] == [10]
    assert (bo.get(event)["you"]["rank"], bo.get(event)["ranked"]) == (None, 1)
    assert "already so" in strike(reason="Again")
    [entry] = manager.history(ENTRANTS, entry_of(bo))
    assert entry.endswith("Struck from the standings. Reason: Second <b>account</b>")


def test_nobody_is_struck_by_an_auditor_or_after_the_close(manager, auditor, ada, event, clock):
    score(ada, event, 10)

    auditor.choose(ENTRANTS, "strike", entry_of(ada), confirmed="yes", reason="Why not")
    close(clock)
    assert "Strike from" not in manager.html(page(ENTRANTS, entry_of(ada)))
    assert "has closed" in manager.act(ENTRANTS, "strike", entry_of(ada), reason="Too late")
    assert ada.get(event)["you"]["rank"] == 1


@pytest.mark.twice
def test_a_board_names_its_tournament_and_offers_no_replay_while_sealed(
    manager, ada, bo, club, event
):
    board, other = finish(ada, event), ada.solo()
    report = ada.post("/reports", player=bo.id, reason="name")
    Report.objects.update(game_id=game_id(board))
    replay = page(GAMES, board, "replay")

    assert "Board 1 of Winter Cup, played by" in panel(
        manager.html(page(GAMES, board)), "Tournament"
    )
    assert "Winter Cup Open 1" in panel(manager.html(page(CLUBS, club)), "Tournaments")
    assert "Duplicate, sealed" in panel(manager.html(page(PLAYERS, ada)), "Games")
    assert board[-36:] in (found := manager.listed(GAMES, q="winter"))
    assert other[-36:] not in found
    for path in (GAMES, page(GAMES, board), page(REPORTS, report)):
        assert not re.search(f"{board[-36:]}/(replay|events)", manager.html(path)), path
    assert "when the tournament closes" in said(manager.client.get(replay, follow=True))
    assert manager.get(page(GAMES, board, "review"), seat="south").status_code == 403

"""The standings and the boards' results, as the API shows them."""

from clubs.models import Player
from games.features.tournaments import standings
from tests.api.world import register
from tests.features.tournaments.playing import close, rows, score, set_pars
from tests.support.boards import start_board
from tests.support.queries import recorded_queries


def member(nobody, club, name):
    player = register(nobody, name)
    player.post("/clubs/join", code=club["join_code"])
    return player


def test_a_worked_example_stays_as_it_was_at_the_close(nobody, ada, bo, cy, club, event, clock):
    dee, eve = (member(nobody, club, name) for name in ("dee", "eve"))
    for player, scores in ((ada, [50, 10]), (bo, [50]), (dee, [-20, 10]), (cy, [70, 0])):
        for points in scores:
            score(player, event, points)
    bo.post(f"{start_board(bo, event)}/leave")
    score(eve, event, 30)
    start_board(eve, event)
    set_pars(event, 30, 40)

    for _ in ("open", "closed"):
        assert rows(ada, event, limit=3) == [
            ("ada", 1, 2, 56.25, -10),
            ("bo_", 2, 1, 43.75, None),
            ("eve", 3, 1, 18.75, 0),
            ("dee", 4, 2, 12.5, -80),
        ]
        mine, guests = ada.get(event), cy.get(event)["you"]
        assert (mine["entrants"], mine["ranked"]) == (5, 4)
        assert mine["you"] == ada.get(f"{event}/standings")["results"][0]
        assert [guests[name] for name in ("rank", "percent", "against_par")] == [None, 50, 0]
        first = ada.all_of(f"{event}/boards/1", limit=1)
        assert [(row["score"], row["matchpoints"], row["top"]) for row in first] == [
            (50, 7, 8),
            (50, 7, 8),
            (30, 3, 8),
            (-20, 0, 8),
        ]
        own = cy.get(f"{event}/boards/1")
        assert (own["results"], own["scores"]) == ([own["you"]], [])
        assert (own["par"], own["you"]["matchpoints"], own["you"]["top"]) == (30, 2, 2)
        own = ada.get(f"{event}/boards/1")
        assert [tuple(each.values()) for each in own["scores"]] == [(-20, 1), (30, 1), (50, 2)]
        close(clock)
    assert ada.get(event)["status"] == "closed"


def test_others_figures_wait_until_you_have_no_boards_left(ada, bo, cy, event):
    for player, points in ((ada, 10), (ada, 10), (bo, 0)):
        score(player, event, points)
    set_pars(event, 0, 0)

    assert rows(cy, event) == [("ada", 1, 2, None, None), ("bo_", 2, 1, None, None)]
    last = start_board(bo, event)
    assert rows(bo, event) == [("ada", 1, 2, None, None), ("bo_", 2, 1, 12.5, 0)]
    bo.post(f"{last}/leave")
    assert rows(bo, event) == [("ada", 1, 2, 100, 20), ("bo_", 2, 1, 12.5, None)]


def test_an_erased_entrant_keeps_their_place_without_a_name(ada, bo, event):
    score(ada, event, 0)
    score(bo, event, 10)
    start_board(bo, event)
    set_pars(event, 0, 0)
    before = ada.get(event)["you"]

    bo.delete("/me")

    assert rows(ada, event)[0][:3] == (None, 1, 1)
    assert ada.get(event)["you"] == before
    assert Player.objects.get(pk=bo.id).erased_at


def test_a_process_that_has_followed_along_agrees_with_a_new_one(ada, bo, event):
    for player, points in ((ada, 5), (bo, 7), (ada, -3), (bo, -9)):
        score(player, event, points)
        followed = rows(ada, event)

        standings.scoreboard.cache_clear()

        assert rows(ada, event) == followed


def test_a_page_takes_as_many_queries_in_a_larger_field(nobody, ada, club, event):
    def cost():
        with recorded_queries() as queries:
            for path in ("", "/standings", "/boards/1"):
                ada.get(event + path)
        return len(queries)

    score(ada, event, 0)
    alone = cost()
    for name in ("dee", "eve", "fay"):
        score(member(nobody, club, name), event, 0)

    assert cost() == alone


def test_a_board_that_does_not_exist_is_not_found(ada, event):
    for number in (0, 3, 10**30):
        assert ada.refusal("GET", f"{event}/boards/{number}") == (404, "not_found")

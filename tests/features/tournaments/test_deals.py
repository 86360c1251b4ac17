"""Guests' own deals, and the daily's several sets."""

from datetime import UTC, datetime
from itertools import count

import pytest

from clubs.models import Player
from games.features.tournaments.hooks import Tournaments
from games.features.tournaments.models import Board, Tournament
from games.repair import audit
from tests.api.world import register
from tests.features.tournaments.playing import close, finish, rows, score, set_pars, use_up
from tests.support.boards import hold, settle, start_board
from tests.support.play import game_id

pytestmark = pytest.mark.once


def the_daily(player):
    return f"/tournaments/{player.get('/tournaments/daily')['id']}"


def daily_after_a_day_of(player, clock, *, ranked, guests=0):
    clock.moment = datetime(2031, 3, 1, 12, tzinfo=UTC)
    the_daily(player)
    Tournament.objects.update(ranked=ranked, entered=ranked + guests)
    clock.advance(days=1)
    return the_daily(player)


def cards(player, game):
    return player.get(game)["you"]["cards"]


@pytest.mark.parametrize("kind", ["daily", "club"])
def test_a_guest_previews_nothing_and_may_register_to_play_ranked(ada, cy, club, clock, kind):
    event = the_daily(ada) if kind == "daily" else hold(ada, club)
    ranked_cards = cards(ada, start_board(ada, event))
    as_guest = start_board(cy, event)
    assert cards(cy, as_guest) != ranked_cards

    cy = register(cy, "cyril")
    assert start_board(cy, event) == as_guest  # the board in play comes first
    cy.post(f"{as_guest}/leave")
    shown = cy.get(event)
    assert (shown["you"], shown["your_boards"], shown["can_play"]) == (None, [], True)

    assert cards(cy, start_board(cy, event)) == ranked_cards
    shown = cy.get(event)
    assert (shown["you"]["rank"], shown["entrants"], shown["ranked"]) == (1, 2, 2)
    exported = Tournaments().export(Player.objects.get(pk=cy.id))["tournaments"]
    assert [each["your_boards"][0]["outcome"] for each in exported] == ["left", "playing"]
    assert audit.audit_features([]) == []


def test_a_guest_who_has_had_every_board_learns_nothing_of_the_ranked_deals(ada, cy, event):
    score(ada, event, 10)
    score(cy, event, 20)
    use_up(cy, event, 1)
    set_pars(event, 0, 0)

    assert rows(cy, event) == [("ada", 1, 1, None, None)]
    assert not set(cy.get(event)["commitments"]) & set(ada.get(event)["commitments"])
    assert [row["score"] for row in cy.all_of(f"{event}/boards/1")] == [20]
    assert cy.refusal("GET", f"{event}/boards/1?set=1") == (403, "forbidden")
    assert cy.refusal("GET", f"/games/{ada.get(f'{event}/boards/1')['par_game']}")[0] == 404


def test_a_guest_who_registers_and_plays_no_more_keeps_their_boards(cy, event, clock):
    score(cy, event, 20)
    cy = register(cy, "cyril")

    close(clock)

    assert (cy.get(event)["you"]["played"], cy.get(f"{event}/boards/1")["set"]) == (1, 0)


@pytest.mark.parametrize(
    ("ranked", "guests", "sets"), [(0, 0, 1), (39, 500, 1), (40, 0, 2), (219, 0, 10)]
)
def test_there_is_a_set_for_each_twenty_of_the_day_before(ada, clock, ranked, guests, sets):
    event = daily_after_a_day_of(ada, clock, ranked=ranked, guests=guests)

    assert ada.get(event)["sets"] == sets
    seeds = Board.objects.filter(tournament=game_id(event)).values("seed")
    assert seeds.distinct().count() == 6 * (sets + 1)


def test_each_board_is_drawn_afresh_and_par_is_played_only_where_needed(ada, clock):
    event = daily_after_a_day_of(ada, clock, ranked=2000)

    use_up(ada, event, 6)

    met = Board.objects.filter(attempts__isnull=False)
    assert met.values("set_number").distinct().count() > 1  # all alike once in 10**10
    assert set(Board.objects.exclude(par_asked_at=None)) == set(met)


def test_results_par_and_commitment_belong_to_a_deal(nobody, ada, bo, clock, monkeypatch):
    event, dee = daily_after_a_day_of(ada, clock, ranked=40), register(nobody, "dee")
    turns = count()
    monkeypatch.setattr("secrets.randbelow", lambda sets: next(turns) % sets)
    assert ada.get(event)["commitments"] == []
    for player, points in ((ada, 10), (bo, -50), (dee, 30)):
        score(player, event, points)
    set_pars(event, -60)

    def results(viewer, **params):
        board = viewer.get(f"{event}/boards/1", **params)
        return [(row["score"], row["matchpoints"], row["top"]) for row in board["results"]]

    assert (results(ada), results(bo)) == ([(30, 4, 4), (10, 2, 4)], [(-50, 2, 2)])
    assert [row[:2] for row in rows(ada, event)] == [("bo_", 1), ("dee", 1), ("ada", 3)]
    his = bo.get(f"{event}/boards/1")
    assert bo.get(event)["commitments"] == [his["commitment"]] != ada.get(event)["commitments"]
    assert ada.refusal("GET", f"{event}/boards/1?set=2") == (403, "forbidden")
    assert ada.refusal("GET", f"/games/{his['par_game']}") == (404, "not_found")

    close(clock)

    assert results(ada, set=2) == results(bo) == [(-50, 2, 2)]
    assert ada.get(f"/games/{his['par_game']}")["status"] == "finished"
    published = bo.get(event)["commitments"]
    assert (len(published), published[0]) == (6, his["commitment"])
    for missing in (3, 10**30):
        assert ada.refusal("GET", f"{event}/boards/1?set={missing}") == (404, "not_found")
    assert ada.refusal("GET", f"{event}/boards/1?set=-1") == (400, "invalid")


def test_a_guests_deal_has_a_par_of_its_own(ada, cy, club, clock):
    event = hold(ada, club, boards=1)
    game = finish(cy, event)
    settle()

    board = cy.get(f"{event}/boards/1")
    for each in (game, f"/games/{board['par_game']}"):
        assert cy.get(f"{each}/record")["events"][0]["data"]["commitment"] == board["commitment"]
    assert cy.get(event)["you"]["against_par"] == board["you"]["score"] - board["par"]

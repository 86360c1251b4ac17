"""Stats and the leaderboard."""

import pytest
from django.core.management import call_command

from games.models import GameFigures, Standing
from games.repair.audit import audit_game
from tests.api.world import ENDLESS, SHORT
from tests.support.play import game_id, play_until, run_bots

ONE_HAND = {"max_hands": 1}


def figures(views, seat):
    """Worked out from the bids and tricks alone."""
    hands = [row for view in views for row in view["scoresheet"]]
    contracts, made, bags = 0, 0, 0
    for row in hands:
        pair = [
            (row["bids"][each]["tricks"], row["tricks_won"][each]) for each in ("south", "north")
        ]
        contract, taken = sum(bid for bid, _ in pair), sum(won for bid, won in pair if bid)
        contracts += contract > 0
        made += 0 < contract <= taken
        bags += max(0, taken - contract) + sum(won for bid, won in pair if not bid)
    nils = [row["tricks_won"][seat] == 0 for row in hands if not row["bids"][seat]["tricks"]]
    return {
        "games": len(views),
        "wins": sum(view["winner"] == "north_south" for view in views),
        "contract_rate": round(made / contracts, 3) if contracts else None,
        "nil_rate": round(sum(nils) / len(nils), 3) if nils else None,
        "bags_per_hand": round(bags / len(hands), 3) if hands else None,
    }


def test_a_newcomer_has_no_rates(ada):
    none = figures([], "south") | {"left": 0, "win_rate": None}

    assert ada.get("/me/stats").items() >= none.items()
    assert ada.get("/me/stats", days=1) == ada.get("/me/stats")


def test_only_finished_games_that_the_player_did_not_leave_count(ada, bo, cy, club):
    private = ada.solo(rules=SHORT)
    run_bots(private)
    ada.post(f"{private}/bids", tricks=0)
    together, deserted = (ada.duo(club, partner, rules=SHORT) for partner in (bo, cy))
    cy.post(f"{deserted}/leave")
    ada.post(f"{ada.solo(club=club['id'])}/leave")
    ada.solo(club=club["id"])

    private, deserted = (play_until(game, [ada]) for game in (private, deserted))
    together = play_until(together, [ada, bo])

    assert ada.get("/me/stats").items() >= figures([private, together, deserted], "south").items()
    assert cy.get("/me/stats")["games"] == 0
    board = {row["player"]["id"]: row for row in cy.all_of(f"/clubs/{club['id']}/leaderboard")}
    assert board.keys() == {ada.id, bo.id}
    assert board[ada.id].items() >= figures([together, deserted], "south").items()
    assert (
        board[bo.id].items() >= bo.get("/me/stats").items() >= figures([together], "north").items()
    )


def test_the_leaderboard_ranks_present_members_by_wins_then_fewest_games(ada, bo, cy, club):
    elsewhere = ada.found_club(bo)
    Standing.objects.create(club_id=elsewhere["id"], player_id=ada.id, games=50, wins=50)
    for player, games, wins in [(ada, 12, 9), (bo, 30, 10), (cy, 9, 9)]:
        Standing.objects.create(club_id=club["id"], player_id=player.id, games=games, wins=wins)

    def ranking():
        rows = ada.all_of(f"/clubs/{club['id']}/leaderboard", limit=1)
        return [row["player"]["display_name"] for row in rows]

    assert ranking() == ["Bo", "Cy", "Ada"]
    ada.delete(f"/clubs/{club['id']}/members/{bo.id}")
    assert ranking() == ["Cy", "Ada"]


def counts(player, **filters):
    stats = player.get("/me/stats", **filters)
    return stats["games"], stats["left"]


def test_leaving_counts_at_once_and_only_after_the_first_deal(ada, bo, cy, club):
    table, code = ada.table()
    bo.post(f"/tables/{code}/join"), bo.post(f"{table}/leave")
    ada.post(f"{table}/start")
    bo.post(f"/tables/{code}/join"), bo.post(f"{table}/leave")  # only a reservation
    bo.post(f"{bo.duo(club)}/leave")
    assert counts(bo) == (0, 0)

    game = ada.duo(club, bo)
    bo.post(f"{game}/leave")

    assert (counts(ada), counts(bo), bo.get("/me/stats")["win_rate"]) == ((0, 0), (0, 1), 0)
    assert audit_game(game_id(game)).ok
    ada.post(f"{game}/leave")
    assert (counts(ada), counts(bo)) == ((0, 1), (0, 1))
    assert cy.all_of(f"/clubs/{club['id']}/leaderboard") == []
    assert audit_game(game_id(game)).ok


def test_one_who_comes_back_has_not_left_and_answers_for_every_hand_dealt_to_them(ada, bo):
    game, code = ada.table(rules=ENDLESS | {"max_hands": 2})
    bo.post(f"/tables/{code}/join"), ada.post(f"{game}/start")
    bo.post(f"{game}/leave"), bo.post(f"/tables/{code}/join")
    assert counts(bo) == (0, 1)

    play_until(game, [ada], lambda view: view["hand_number"] == 2)

    assert counts(bo) == counts(bo, mode="table") == (0, 0)
    assert audit_game(game_id(game)).ok
    view = play_until(game, [ada, bo])
    whole = figures([view], "north") | {"left": 0, "hands": view["hand_number"]}
    assert bo.get("/me/stats").items() >= whole.items()
    assert audit_game(game_id(game)).ok


def test_filters_combine_on_both_routes(ada, bo, cy, club, clock):
    old = ada.duo(club, bo, rules=ONE_HAND)
    bo.post(f"{old}/leave")
    clock.advance(hours=12)
    run_bots(old), ada.post(f"{old}/resume")
    won = play_until(old, [ada])["winner"] == "north_south"
    clock.advance(hours=42)
    play_until(bo.solo(club=club["id"], rules=ONE_HAND), [bo])
    for where in (club["id"], None):
        ada.post(f"{ada.solo(club=where, bot_level='expert')}/leave")

    def board(**filters):
        rows = cy.all_of(f"/clubs/{club['id']}/leaderboard", limit=1, **filters)
        return [(row["player"]["display_name"], row["games"], row["left"]) for row in rows]

    assert (counts(ada), ada.get("/me/stats")["win_rate"]) == ((1, 2), round(won / 3, 3))
    assert ada.get("/me/stats", days=3) == ada.get("/me/stats")
    assert [counts(ada, days=days) for days in (1, 2)] == [(0, 2), (1, 2)]
    assert [counts(bo, days=days) for days in (2, 3)] == [(1, 0), (1, 1)]
    assert counts(ada, mode="duo") == counts(ada, bot_level="casual") == (1, 0)
    assert counts(ada, mode="duo", bot_level="expert") == (0, 0)
    assert sorted(board()) == [("Ada", 1, 1), ("Bo", 1, 1)]
    assert board(days=3) == board()
    assert board(mode="duo") == [("Ada", 1, 0)]
    assert board(days=1) == board(mode="solo", bot_level="casual") == [("Bo", 1, 0)]


@pytest.mark.parametrize("query", ["mode=trio", "bot_level=best", "days=0", f"days={10**30}"])
def test_a_bad_filter_is_refused(ada, club, query):
    for path in ("/me/stats", f"/clubs/{club['id']}/leaderboard"):
        assert ada.refusal("GET", f"{path}?{query}") == (400, "invalid")


@pytest.mark.parametrize(
    ("model", "wrong"),
    [
        (Standing, {"left": 0}),
        (GameFigures, {"mode": "solo"}),
        (GameFigures, {"bot_level": "expert"}),
        (GameFigures, {"counted_at": "2020-01-01T00:00Z"}),
    ],
)
def test_a_leavers_figures_are_audited_and_rebuilt_while_the_game_is_on(
    ada, bo, club, model, wrong
):
    game = ada.duo(club, bo)
    bo.post(f"{game}/leave")
    model.objects.update(**wrong)
    assert not audit_game(game_id(game)).ok

    call_command("rebuild")

    assert audit_game(game_id(game)).ok
    assert counts(bo) == counts(bo, mode="duo", bot_level="casual", days=1) == (0, 1)

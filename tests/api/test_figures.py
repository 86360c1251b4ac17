"""Stats and the leaderboard."""

from games.models import Standing
from tests.api.world import SHORT
from tests.support.play import play_until, run_bots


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
    assert ada.get("/me/stats").items() >= figures([], "south").items()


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

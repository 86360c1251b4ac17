"""Which games count toward the ten that the leaderboard takes."""

from games.features.ratings import recount
from tests.features.ratings.rated import play, under_way
from tests.support.queueing import rated_game, registered


def win(winners, losers, clock):
    clock.advance(hours=25)
    game = rated_game([*winners, *losers], pairs=2)
    play(game, under_way)
    for player in losers:
        player.post(f"{game}/leave")


def counted(player):
    rating = player.get(f"/players/{player.id}")["rating"]
    return rating["games"], rating["leaderboard_games"]


def test_ten_wins_over_new_accounts_put_nobody_on_the_leaderboard(nobody, four, clock):
    farmers, puppets = four[:2], four[2:]
    for round in range(10):
        # Games against the farmers themselves never season the puppets.
        win(farmers, puppets if round < 5 else registered(nobody, 2), clock)

    assert farmers[0].all_of("/leaderboard") == []
    assert counted(farmers[0]) == (10, 0)
    assert list(recount.faults()) == []


def test_a_game_counts_once_each_opponent_has_had_three_against_others(nobody, four, clock):
    us, them, others = four[:2], four[2:], registered(nobody, 3)
    for _ in range(2):
        win(others[:2], them, clock)
    win(others[:2], [them[0], others[2]], clock)

    win(us, them, clock)
    assert counted(us[0]) == (1, 0)

    win(others[:2], them, clock)
    for _ in range(10):
        assert us[0].all_of("/leaderboard") == []
        win(us, them, clock)
    assert counted(us[0]) == (11, 10)
    assert {row["player"]["id"] for row in us[0].all_of("/leaderboard")} == {p.id for p in us}
    assert list(recount.faults()) == []

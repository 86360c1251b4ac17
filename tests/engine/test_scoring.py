from dataclasses import replace

import pytest

from games.engine.rules import Bid, Rules
from games.engine.scoring import TeamScore, ending, score_team
from tests.engine.table import BLIND_NIL, NIL

# The partners' bids, their tricks and the bags before; then the points and the bags after.
HANDS = {
    "exact contract": ((Bid(4), Bid(3)), (4, 3), 0, 70, 0),
    "partners share their tricks": ((Bid(4), Bid(3)), (1, 6), 0, 70, 0),
    "overtricks are bags": ((Bid(3), Bid(2)), (4, 3), 0, 52, 2),
    "a set leaves the bags alone": ((Bid(4), Bid(3)), (3, 3), 6, -70, 6),
    "nine bags cost nothing": ((Bid(3), Bid(2)), (4, 3), 7, 52, 9),
    "ten bags cost 100": ((Bid(3), Bid(2)), (4, 4), 7, -47, 0),
    "bags past ten stay": ((Bid(3), Bid(2)), (5, 4), 7, -46, 1),
    "two penalties at once": ((Bid(1), Bid(1)), (7, 6), 9, -169, 0),
    "good nil": ((NIL, Bid(4)), (0, 5), 0, 141, 1),
    "good nil beside a set": ((NIL, Bid(4)), (0, 3), 0, 60, 0),
    "broken nil beside a made contract": ((NIL, Bid(4)), (2, 4), 0, -58, 2),
    "a broken nil cannot rescue its partner": ((NIL, Bid(4)), (2, 3), 0, -138, 2),
    "a broken nil triggers the penalty": ((NIL, Bid(3)), (1, 3), 9, -169, 0),
    "good blind nil": ((BLIND_NIL, Bid(5)), (0, 5), 0, 250, 0),
    "broken blind nil": ((BLIND_NIL, Bid(5)), (1, 6), 0, -148, 2),
    "double nil": ((NIL, NIL), (0, 0), 3, 200, 3),
    "double nil with one broken": ((NIL, NIL), (1, 0), 0, 1, 1),
    "good nil and broken blind nil": ((NIL, BLIND_NIL), (0, 3), 0, -97, 3),
    "impossible contract": ((Bid(8), Bid(7)), (7, 6), 0, -150, 0),
}


@pytest.mark.parametrize("name", HANDS)
def test_a_hand_scores(name):
    bids, tricks, bags_before, points, bags_after = HANDS[name]
    scored = score_team(Rules(), bids, tricks, score=40, bags=bags_before)
    assert (scored.points, scored.score, scored.bags) == (points, 40 + points, bags_after)


@pytest.mark.parametrize(
    ("values", "bids", "tricks", "points", "bags_after"),
    [
        ({"nil_points": 50}, (NIL, Bid(4)), (0, 4), 90, 0),
        ({"nil_points": 50}, (BLIND_NIL, Bid(4)), (1, 4), -59, 1),
        ({"bag_limit": 5, "bag_penalty": 50}, (Bid(1), Bid(2)), (5, 4), -14, 1),
        ({"bag_limit": 1, "bag_penalty": 10}, (Bid(3), Bid(2)), (4, 4), 23, 0),
        ({"bag_penalty": 0}, (Bid(1), Bid(1)), (7, 6), 31, 1),
    ],
)
def test_the_rules_say_what_nils_and_bags_are_worth(values, bids, tricks, points, bags_after):
    scored = score_team(replace(Rules(), **values), bids, tricks, score=0, bags=0)
    assert (scored.points, scored.bags) == (points, bags_after)


def test_the_score_is_itemised():
    assert score_team(Rules(), (NIL, Bid(3)), (1, 5), score=200, bags=8) == TeamScore(
        contract_points=30,
        nil_points=-100,
        bag_points=3,
        bag_penalty=-100,
        points=-167,
        score=33,
        bags=1,
    )


@pytest.mark.parametrize(
    ("north_south", "east_west", "winner"),
    [
        (499, 480, None),
        (500, 480, "north_south"),
        (510, 531, "east_west"),
        (520, 520, None),
        (-400, 120, None),
    ],
)
def test_the_end_of_a_game_to_500(north_south, east_west, winner):
    over = ending(Rules(), {"north_south": north_south, "east_west": east_west}, 1)
    assert over == (winner and (winner, "target_reached"))

"""The figures that the expert gives for each move, and its play for points."""

from random import Random
from statistics import mode

from games.bots.encoding import Position
from games.bots.players.expert import Expert
from games.engine.rules import Bid
from tests.bots.positions import to_pass, views, written


def weigh(view, also=None):
    return Expert().weigh(Position(view), Random(0), also)


def test_the_move_that_it_makes_comes_first_and_the_others_follow_by_worth():
    for view in views("playing", count=30):
        options = weigh(view, also=view.legal_cards[-1])
        assert options[0].move == Expert().play(view, Random(0))
        assert options[1:] == sorted(options[1:], key=lambda option: -option.worth)
        for option in options:
            chances = [option.contract, option.win, *filter(None, option.nils.values())]
            assert all(0 <= chance <= 1 for chance in chances)


def test_a_move_under_review_is_added_and_changes_no_other_figure():
    view = written("KS 9S 5S KH 7H 6H AC 9C 5C 3C AD 8D 4D", bids="3 0 3 4", trick="3H 9H 4H")
    [cover], (first, mistake) = weigh(view), weigh(view, "7H")
    assert (first, first.move, mistake.move) == (cover, "KH", "7H")
    assert mistake.nils == {"south": None, "west": None, "north": 0, "east": None}
    assert cover.nils["north"] > 0.3
    assert cover.points > mistake.points + 60


def test_an_equal_card_has_the_same_figures():
    view = written("KS 9S 5S KH QH 2H AC 9C 5C 3C AD 8D 4D", bids="3 3 3 4", trick="3H 4H 9H")
    queen, king, _ = weigh(view, "KH")
    assert (queen.move, king.move, queen.worth) == ("QH", "KH", king.worth)


def test_bids_passes_and_face_down_cards_are_weighed():
    cards = "6S 3S 7H 4H 3H 2H 8C 5C 3C 9D 6D 4D 2D"
    nil, *others = weigh(written(cards, bids="3 4 3"))
    assert (nil.move, nil.nils["south"] > 0.7) == (Bid(0), True)
    assert {option.nils["south"] for option in others} == {None}
    assert len(weigh(to_pass(cards, bids="0 3 4 3", nil_pass=2))[0].move) == 2
    blind = Bid(0, blind=True)
    assert [option.move for option in weigh(written(None, bids="3 2 3"), blind)] == [None, blind]


def test_for_points_it_does_not_gamble_to_save_the_game():
    view = written("QS 8S 3S KH 9H 4H QC 9C 5C KD TD 6D 3D", bids="3 4 3", scores=(380, 450))
    assert mode(Expert().bid(view, Random(seed)) for seed in range(10)) == 0
    assert all(Expert(for_points=True).bid(view, Random(seed)) > 0 for seed in range(10))


def test_the_opponents_contract_and_the_bags_are_measured():
    every_trump = "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S"
    [only] = weigh(written(every_trump, bids="4 2 1 2"))
    assert (only.contract, only.set_them, only.bags, only.their_bags) == (1, 1, 8, 0)

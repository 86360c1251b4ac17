"""The beginner's mistakes are habits. Its manners are tested with the other levels'."""

from random import Random

from games.bots.players.beginner import Beginner
from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.engine.seats import partner_of
from tests.bots.positions import on_nil, states, varied_states, views, written

CARDS = "9S 5S 2S AH QH 4H KC 8C 3C 9D 6D 4D 2D"


def test_it_leaves_nothing_to_chance():
    for state in states()[:150] + varied_states(90):
        assert take_turn(Beginner(), state, Random(1)) == take_turn(Beginner(), state, Random(2))


def test_it_wins_with_more_than_it_needs():
    view = written(CARDS, bids="3 3 3 3", trick="3H 5H 9H")
    assert [bot.play(view, Random(0)) for bot in (Beginner(), Casual())] == ["AH", "QH"]


def test_it_leads_a_king_whether_or_not_the_ace_has_gone():
    view = written(CARDS.replace("AH", "7H"), bids="3 3 3 3")
    assert Beginner().play(view, Random(0)) == "KC" != Casual().play(view, Random(0))


def test_it_covers_a_partners_nil_as_well_as_casual_does():
    for view in views("playing", lambda view: on_nil(view, partner_of(view.seat)), count=200):
        assert Beginner().play(view, Random(0)) == Casual().play(view, Random(0))

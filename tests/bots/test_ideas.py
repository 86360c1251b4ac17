"""The fact that a reason begins with is true at the table, by the engine's account of it."""

from itertools import permutations
from typing import get_args

import pytest

from games.bots.advice.differences import Stake
from games.bots.advice.ideas import IdeaCode, idea_of
from games.bots.encoding import Position
from games.engine.cards import SUIT_NAMES
from games.engine.rules import Bid
from games.engine.seats import partner_of
from tests.bots.positions import (
    holder,
    need,
    on_nil,
    rivals,
    shown_voids,
    to_pass,
    unseen_above,
    views,
    winners,
    written,
)

pytestmark = pytest.mark.once

SUITS = {name: suit for suit, name in SUIT_NAMES.items()}


def held(view, idea):
    return view.rules.deck.of_suit(view.cards, SUITS[idea.suit])


#: What must be so, given the view, the idea, the move and the one that it is compared with.
FACTS = {
    "void": lambda v, idea, card, other: (idea.seat, SUITS[idea.suit]) in shown_voids(v),
    "holds_trick": lambda v, idea, card, other: holder(v).seat == idea.seat,
    "yet_to_play": lambda v, idea, card, other: idea.seat not in {play.seat for play in v.trick},
    "sheds_high": lambda v, idea, card, other: (
        card not in winners(v) and len(unseen_above(v, card)) <= 4
    ),
    "keeps_low": lambda v, idea, card, other: v.rules.deck.rank[other] < v.rules.deck.rank[card],
    "keeps_top": lambda v, idea, card, other: idea.card == other and not unseen_above(v, other),
    "higher_out": lambda v, idea, card, other: len(unseen_above(v, card)) == idea.number,
    "none_higher": lambda v, idea, card, other: not unseen_above(v, card),
    "makes_void": lambda v, idea, card, other: list(held(v, idea)) == [card],
    "we_need": lambda v, idea, card, other: need(v, v.seat) == idea.number,
    "they_need": lambda v, idea, card, other: need(v, rivals(v)[0]) == idea.number,
    "bid_made": lambda v, idea, card, other: need(v, v.seat) <= 0,
    "they_made": lambda v, idea, card, other: need(v, rivals(v)[0]) <= 0,
}


def stakes(view):
    nils = {view.seat: "own_nil", partner_of(view.seat): "partner_nil"}
    alive = [(nils.get(seat, "break_nil"), seat) for seat in view.bids if on_nil(view, seat)]
    return alive + [(stake, None) for stake in get_args(Stake) if "nil" not in stake]


def test_every_idea_for_a_card_is_a_fact():
    met = set()
    for view in views("playing", count=400):
        position = Position(view)
        for card, other in permutations(view.legal_cards[::2], 2):
            for stake, seat in stakes(view):
                if idea := idea_of(position, card, other, stake, seat):
                    assert FACTS[idea.code](view, idea, card, other), (idea, card, other, view)
                    met.add(idea.code)
    assert met == set(get_args(IdeaCode)) - {"highest_kept", "behind", "ahead"}


def test_a_pass_and_a_blind_nil_have_their_ideas():
    view = to_pass("AS 9S 4S KH 8H 3H QC 7C 2C 9C 6C 5C JD", bids="0 3 4 3", nil_pass=1)
    assert idea_of(Position(view), ("JD",), ("AS",), "own_nil", "south").suit == "diamonds"
    assert idea_of(Position(view), ("AS",), ("JD",), "own_nil", "south").card == "9S"
    for scores, code in (((200, 420), "behind"), ((420, 200), "ahead")):
        face_down = Position(written(None, scores=scores))
        idea = idea_of(face_down, Bid(0, blind=True), None, "nil_pays", "south")
        assert (idea.code, idea.number) == (code, 220)

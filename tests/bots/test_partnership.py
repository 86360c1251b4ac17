"""The expert avoids moves that a partner would resent, unless its search bears them out."""

import json
from random import Random

import pytest

from games.bots.advice.positions.form import read_position
from games.bots.advice.positions.replay import view_of
from games.bots.encoding import Position
from games.bots.players.expert import Expert
from games.bots.players.manners import is_low_lead_into_nil
from games.engine.rules import Bid, Rules
from games.engine.seats import partner_of
from tests.bots.positions import on_nil, views, written

pytestmark = pytest.mark.once


def leads(seat, cards, bids, played):
    """What it leads with each of ten seeds. `bids` start with South's."""
    bids = zip(("south", "west", "north", "east"), bids, strict=True)
    position = {
        "dealer": "east",
        "seat": seat,
        "cards": cards.split(),
        "bids": {each: {"tricks": tricks, "blind": False} for each, tricks in bids},
        "played": played.split(),
    }
    view = view_of(read_position(json.dumps(position)))
    return {Expert().play(view, Random(seed)) for seed in range(10)}


def test_it_leads_a_high_trump_into_its_partners_nil():
    played = "KH AH 9H TH 5H 4H JH 2H 3H QH 6H 8H 7H 4S 5D AC JC 6C 8C QC"
    assert leads("south", "QS JS 8S 5S 3S 2S 9C 7C", (5, 4, 0, 2), played) <= {"QS", "JS"}


def test_it_does_not_lead_low_from_an_ace_into_its_partners_nil():
    cards = "QS 5S AH 6H 4H 3H 2H AC QC JC KD 9D"
    assert not leads("north", cards, (0, 4, 3, 3), "2C 3C 8C 5C") & {"6H", "4H", "3H", "2H"}


def test_nil_with_two_aces_is_sound_when_both_are_long_and_it_has_no_trumps():
    view = written("AH JH TH 8H 3H 9C 2C AD JD 9D 8D 4D 2D", bids="6")
    nil, next_best, *_ = Expert().weigh(Position(view), Random(0))
    assert nil.move == Bid(0)
    assert nil.points > next_best.points + 15


def leads_beside_a_nil(view):
    early = not view.trick and len(view.played) < 16
    return early and on_nil(view, partner_of(view.seat)) and view.rules.deck == Rules().deck


def is_low_from_an_honour(view, card):
    """A 2 to 6 from a suit with a jack or better, which the partner is not known to be out of."""
    suit, plays = card[1], view.played
    void = any(
        play.seat == partner_of(view.seat) and plays[nth - nth % 4].card[1] == suit != play.card[1]
        for nth, play in enumerate(plays)
    )
    honour = any(rank + suit in (view.cards or ()) for rank in "JQKA")
    return card[0] in "23456" and honour and not void


def test_it_seldom_leads_low_into_its_partners_nil():
    low_leads = 0
    for view in views("playing", leads_beside_a_nil, count=30):
        position = Position(view)
        for card in view.legal_cards:
            low = is_low_lead_into_nil(position.scene, position.hand, position.code(card))
            assert is_low_from_an_honour(view, card) or not low
        for seed in range(3):
            low_leads += is_low_from_an_honour(view, Expert().play(view, Random(seed)))
    assert low_leads <= 4

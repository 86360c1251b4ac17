"""Every clause of every reason is checked against the engine's account of the position."""

import re

import pytest

from games.bots.advice.reasons import reason_for, spoken
from games.bots.encoding import Position
from games.engine.cards import SUIT_NAMES
from games.engine.rules import Bid
from games.engine.seats import left_of, partner_of
from tests.bots.positions import (
    holder,
    is_last,
    lowest,
    need,
    on_nil,
    partner_holds,
    rivals,
    shown_voids,
    to_pass,
    trumps,
    unseen,
    unseen_above,
    views,
    winners,
)


def number(text):
    return 0 if text == "no" else int(text)


def suit(view, card):
    return view.rules.deck.suit[card]


def is_its_suit(view, card, noun):
    return SUIT_NAMES[suit(view, card)] == f"{noun}s"


def others(view, card):
    return unseen(view, suit(view, card))


def holds_trick(view, words):
    name = spoken(holder(view).card)
    return words == (name.replace("the", "your partner's", 1) if partner_holds(view) else name)


def same_suit_as_holder(view, card):
    return suit(view, card) == suit(view, holder(view).card)


#: What a card does, with the test of whether it is so.
EFFECTS = {
    r"leads a suit in which nobody else has a (\w+) left": lambda view, card, noun: (
        not view.trick and is_its_suit(view, card, noun) and not others(view, card)
    ),
    r"leads a suit that your partner has run out of": lambda view, card: (
        not view.trick and (partner_of(view.seat), suit(view, card)) in shown_voids(view)
    ),
    r"beats every (\w+) that the others hold": lambda view, card, noun: (
        is_its_suit(view, card, noun) and not unseen_above(view, card)
    ),
    r"is lower than every (\w+) that the others hold": lambda view, card, noun: (
        is_its_suit(view, card, noun) and unseen_above(view, card) == others(view, card)
    ),
    r"is a lead with (\d+) higher (\w+?)s? still out": lambda view, card, count, noun: (
        is_its_suit(view, card, noun) and len(unseen_above(view, card)) == int(count)
    ),
    r"is the card to spare as you cannot beat (.+)": lambda view, card, top: (
        holds_trick(view, top) and not winners(view)
    ),
    r"stays under (.+)": lambda view, card, top: (
        holds_trick(view, top) and card not in winners(view)
    ),
    r"takes the trick as cheaply as you can": lambda view, card: (
        is_last(view) and card == lowest(view, winners(view))
    ),
    r"takes the trick": lambda view, card: is_last(view) and card in winners(view),
    r"beats ((?:the|your) .+)": lambda view, card, top: (
        holds_trick(view, top) and card in winners(view) and same_suit_as_holder(view, card)
    ),
    r"ruffs (.+)": lambda view, card, top: (
        holds_trick(view, top) and trumps(view, [card]) and not same_suit_as_holder(view, card)
    ),
}

#: What is at stake, likewise.
STAKES = {
    r"your nil is still alive": lambda view, card: on_nil(view, view.seat),
    r"your partner's nil is still alive": lambda view, card: on_nil(view, partner_of(view.seat)),
    r"(\w+)'s nil can still be broken": lambda view, card, seat: (
        seat.lower() in rivals(view) and on_nil(view, seat.lower())
    ),
    r"your team needs (\d+) more tricks?": lambda view, card, count: (
        need(view, view.seat) == int(count)
    ),
    r"the opponents are set unless they take (\d+) more tricks?": lambda view, card, count: (
        need(view, left_of(view.seat)) == int(count)
    ),
    r"your contract can no longer be made": lambda view, card: (
        need(view, view.seat) > len(view.cards)
    ),
    r"any further trick is a bag for your team": lambda view, card: need(view, view.seat) <= 0,
}


def check(claims, clause, view, card):
    """The one claim that `clause` makes, having shown that it is true."""
    [(pattern, match)] = [(p, m) for p in claims if (m := re.fullmatch(p, clause))]
    assert claims[pattern](view, card, *match.groups()), (clause, view)
    return pattern


@pytest.mark.slow
def test_the_reason_for_any_legal_card_is_true():
    met = set()
    for view in views("playing", count=4000) + views("playing", count=2000, house=True):
        position = Position(view)
        for card in view.legal_cards:
            subject = spoken(card).capitalize()
            rest = reason_for(position, card).removeprefix(f"{subject} ")
            if rest == "is your only legal card.":
                assert view.legal_cards == (card,)
                continue
            effect, stakes = rest.removesuffix(".").split(", and ")
            met |= {check(EFFECTS, effect, view, card), check(STAKES, stakes, view, card)}
    assert met == {*EFFECTS, *STAKES}


def test_the_reason_for_a_bid_is_true():
    holding = re.compile(
        r"You hold (\w+) trumps?(?: \(up to (.+)\))?, (\w+) side aces? and (\w+) side kings?,"
        r" which suits a bid of (\d+)\."
    )
    for view in views("bidding", count=1500) + views("bidding", count=500, house=True):
        tricks = view.legal_bids[-1]
        reason = reason_for(Position(view), Bid(tricks))
        if reason.endswith(" is all that this table's rules allow you."):
            assert view.legal_bids == (tricks,)
            assert reason.startswith(f"A bid of {tricks} " if tricks else "Nil ")
            continue
        if match := re.match(r"Your partner has bid (\d+),", reason):
            assert view.bids[partner_of(view.seat)].tricks == int(match[1]) >= 12
            continue
        length, best, aces, kings, bid = holding.fullmatch(reason).groups()
        assert int(bid) == tricks
        held = trumps(view, view.cards)
        assert number(length) == len(held)
        assert best == (spoken(held[0]) if held else None)
        assert number(aces) == len({"AH", "AC", "AD"} & set(view.cards))
        assert number(kings) == len({"KH", "KC", "KD"} & set(view.cards))


def test_the_reason_for_a_pass_tells_what_is_left():
    cards = "AS 5S 3S KH 6H 4H AC 8C 5C 3C 9D 6D 2D"
    nil = Position(to_pass(cards, bids="0 3 4 3", nil_pass=3))
    assert reason_for(nil, ("AS", "KH", "AC")) == (
        "Passing the ace of spades, the king of hearts and the ace of clubs leaves your nil with"
        " 2 trumps (up to the 5 of spades), no side aces and no side kings."
    )
    partner = Position(to_pass(cards, bids="4 3 0 3", received="KS", nil_pass=1))
    assert reason_for(partner, ("2D",)) == (
        "Passing the 2 of diamonds back leaves you 4 trumps (up to the ace of spades),"
        " 1 side ace and 1 side king to cover your partner's nil."
    )


@pytest.mark.parametrize(
    ("card", "words"),
    [("TH", "the 10 of hearts"), ("QS", "the queen of spades"), ("LJ", "the little joker")],
)
def test_cards_are_named_in_words(card, words):
    assert spoken(card) == words

"""When a hand or a game need not be played out: claiming the rest, and conceding."""

from collections.abc import Collection, Sequence

from games.engine.cards import SPADES, SUITS, Card
from games.engine.commands import Refusal
from games.engine.rules import Rules
from games.engine.seats import Seat
from games.engine.state import State

#: Of a rated game, so that nobody hands out wins that were never played for.
HANDS_BEFORE_CONCEDING = 2


def can_claim(state: State, seat: Seat) -> bool:
    """It reads only the seat's own cards and those that were played."""
    hand = state.hand
    if hand is None or state.to_move != seat or hand.phase != "playing" or hand.trick:
        return False
    own = hand.cards[seat]
    unseen = set(state.rules.deck.cards).difference(own, (play.card for play in hand.played))
    return len(own) >= 2 and takes_the_rest(state.rules, own, unseen, hand.spades_broken)


def takes_the_rest(
    rules: Rules, own: Sequence[Card], unseen: Collection[Card], spades_broken: bool
) -> bool:
    """Whether the seat on lead takes every trick, however `unseen` lie and are played.

    At worst one seat holds all that is out in a suit, and keeps its highest for as long as it can.
    """
    deck = rules.deck
    for suit in SUITS:
        ours = sorted((deck.rank[card] for card in deck.of_suit(own, suit)), reverse=True)
        theirs = [deck.rank[card] for card in deck.of_suit(unseen, suit)]
        if any(rank < max(theirs) for rank in ours[: len(theirs)]):
            return False
    trumps, trumps_out = len(deck.of_suit(own, SPADES)), len(deck.of_suit(unseen, SPADES))
    if trumps == len(own) or not trumps_out:
        return True
    # Their trumps must all be drawn before any other suit is led.
    return trumps >= trumps_out and (spades_broken or rules.spades_any_time)


def why_no_concession(state: State) -> Refusal | None:
    """For a game that is not over."""
    if state.terms.shared_deal:
        return Refusal("forbidden", "A tournament's board cannot be conceded.", "shared_deal")
    if state.hand is None:
        return Refusal("wrong_phase", "There is nothing to concede until the game starts.")
    if state.settings.rated and len(state.scoresheet) < HANDS_BEFORE_CONCEDING:
        detail = f"A rated game can be conceded once {HANDS_BEFORE_CONCEDING} hands are scored."
        return Refusal("forbidden", detail, "too_early_to_concede", hands=HANDS_BEFORE_CONCEDING)
    return None

"""What a practice game may choose that others leave to chance."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from games.engine.cards import Card, Deck
from games.engine.forms import Cards, PlayerId, described, named
from games.engine.rules import TRICKS_PER_HAND
from games.engine.seats import Seat, Team

MOST_DEALS = 20
#: The cards that some seats are sure to get.
ChosenDeal = dict[Seat, Cards]


class Origin(Struct, frozen=True):
    """The hand that a retry plays again."""

    game: PlayerId
    hand_number: int


class Opening(Struct, frozen=True):
    """Where a practice game starts."""

    seat: Annotated[Seat, described("Its one person's.")]
    dealer: Annotated[Seat | None, described("Of the first hand, if that was chosen.")]
    scores: Annotated[dict[Team, int], named("TeamFigures")]
    bags: Annotated[dict[Team, int], named("TeamFigures")]
    hands_before: Annotated[
        int, Meta(ge=0, description="Those that count toward `max_hands`, though not in this log.")
    ] = 0
    retry_of: Annotated[Origin | None, described("With this, it ends after one hand.")] = None


def fault_in(deck: Deck, chosen: Mapping[Seat, Sequence[Card]]) -> tuple[Seat, Card, str] | None:
    """The first card that cannot be dealt as chosen, where it is, and a word for why."""
    given: set[Card] = set()
    for seat, cards in chosen.items():
        for place, card in enumerate(cards):
            if card in given:
                return seat, card, "card_twice"
            if card not in deck.suit:
                return seat, card, "not_in_deck"
            if place == TRICKS_PER_HAND:
                return seat, card, "hand_too_large"
            given.add(card)
    return None

"""The rule options."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from games.engine.cards import Card, Deck, deck_for
from games.engine.seats import Seat

TRICKS_PER_HAND = 13

#: The options that each `rules_version` brought. A released version never changes.
OPTIONS_ADDED = {
    1: ("deuces", "jokers", "blind_nil", "target_score"),
    2: (
        *("jjdd", "bidding", "min_contract", "nil_points", "blind_nil_behind"),
        *("nil_pass", "blind_nil_pass", "nil_tricks_help", "bag_limit", "bag_penalty"),
        *("ten_for_200", "spades_any_time", "losing_score", "max_hands"),
    ),
}
RULES_VERSION = max(OPTIONS_ADDED)

Bidding = Literal["free", "whiz", "mirror", "suicide"]


def _is(text: str, least: int | None = None, most: int | None = None) -> Meta:
    return Meta(description=text, ge=least, le=most)


class Contradiction(NamedTuple):
    options: tuple[str, str]
    detail: str


@dataclass(frozen=True)
class Rules:
    """An option's default is how games were played before it existed."""

    deuces: Annotated[bool, _is("The deuces are the top spades, below any jokers.")] = False
    jokers: Annotated[bool, _is("Two jokers are the top spades.")] = False
    blind_nil: Annotated[bool, _is("Hands are dealt face down, for Blind Nil.")] = True
    target_score: Annotated[int, _is("The score that ends the game.", 100, 10_000)] = 500
    jjdd: Annotated[bool, _is("The trumps start `BJ LJ 2D 2S`.")] = False
    bidding: Annotated[Bidding, _is("What a seat may bid.")] = "free"
    min_contract: Annotated[int, _is("The least that a team may bid.", 0, 7)] = 0
    nil_points: Annotated[int, _is("Won or lost by a Nil, and twice by a blind one.", 10, 500)] = (
        100
    )
    blind_nil_behind: Annotated[int, _is("How far a team must trail to bid blind.", 0, 1000)] = 0
    nil_pass: Annotated[int, _is("Cards exchanged after a Nil.", 0, 4)] = 0
    blind_nil_pass: Annotated[int, _is("Cards exchanged after a Blind Nil.", 0, 4)] = 0
    nil_tricks_help: Annotated[bool, _is("A nil's tricks count toward the contract.")] = False
    bag_limit: Annotated[int, _is("The bags that bring a penalty.", 1, 20)] = 10
    bag_penalty: Annotated[int, _is("What they cost.", 0, 500)] = 100
    ten_for_200: Annotated[bool, _is("A contract of 10 or more scores 200 if made.")] = False
    spades_any_time: Annotated[bool, _is("A spade may be led before they are broken.")] = False
    losing_score: Annotated[int, _is("At or below it, the game ends.", -1000, -50)] | None = None
    max_hands: Annotated[int, _is("After this many hands, the game ends.", 1, 100)] | None = None

    @property
    def deck(self) -> Deck:
        return deck_for(self.deuces, self.jokers, self.jjdd)

    @property
    def bids_count_spades(self) -> bool:
        return self.bidding in ("whiz", "mirror")

    @property
    def contradiction(self) -> Contradiction | None:
        """The first two options that cannot go together."""
        fixed_bids, no_blind = self.bidding != "free", not self.blind_nil
        for clash, one, other, why in (
            (self.jjdd and not self.jokers, "jjdd", "jokers", "needs jokers"),
            (self.jjdd and not self.deuces, "jjdd", "deuces", "needs deuces"),
            (fixed_bids and self.blind_nil, "bidding", "blind_nil", "has no blind_nil"),
            (fixed_bids and self.min_contract, "bidding", "min_contract", "has no min_contract"),
            (
                self.blind_nil_behind and no_blind,
                "blind_nil_behind",
                "blind_nil",
                "needs blind_nil",
            ),
            (self.blind_nil_pass and no_blind, "blind_nil_pass", "blind_nil", "needs blind_nil"),
        ):
            if clash:
                subject = f"bidding {self.bidding}" if one == "bidding" else one
                return Contradiction((one, other), f"The option {subject} {why}.")
        return None


class Bid(Struct, frozen=True):
    tricks: Annotated[int, Meta(description="0 is Nil.")]
    blind: bool = False

    @property
    def nil(self) -> bool:
        return self.tricks == 0


class Play(NamedTuple):
    seat: Seat
    card: Card

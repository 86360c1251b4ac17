"""The rule options."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from games.engine.cards import Card, Deck, deck_for
from games.engine.options import declared_in, option
from games.engine.seats import Seat

TRICKS_PER_HAND = 13


Bidding = Literal["free", "whiz", "mirror", "suicide"]


class Contradiction(NamedTuple):
    options: tuple[str, str]
    detail: str


# fmt: off
@dataclass(frozen=True)
class Rules:
    """An option's default is how games were played before it existed."""

    deuces: Annotated[bool, option(
        1, "deck", "Deuces", "The deuces are the top spades, below any jokers.",
        says="deuces outrank the ace of spades",
    )] = False
    jokers: Annotated[bool, option(
        1, "deck", "Jokers", "Two jokers are the top spades.", says="jokers are the top trumps",
    )] = False
    jjdd: Annotated[bool, option(
        2, "deck", "Joker-Joker-Deuce-Deuce", "The jokers, then the twos of diamonds and spades.",
        says="two jokers and two deuces are the top trumps", needs={"jokers": True, "deuces": True},
    )] = False
    spades_any_time: Annotated[bool, option(
        2, "play", "Lead spades at any time", "A spade may be led before they are broken.",
        says="spades may be led at any time",
    )] = False
    must_trump: Annotated[bool, option(
        3, "play", "Must trump", "A seat that cannot follow suit must play a spade if it has one.",
        says="you must trump if you cannot follow suit",
    )] = False
    bidding: Annotated[Bidding, option(
        2, "bidding", "Bidding", "What a seat may bid.",
        says={
            "whiz": "you bid the number of your spades or Nil",
            "mirror": "you bid the number of your spades",
            "suicide": "one partner must bid Nil and the other at least 4",
        },
        needs={"blind_nil": False, "min_contract": 0},
    )] = "free"
    min_contract: Annotated[int, option(
        2, "bidding", "Least team bid", "The least that a team may bid.", least=0, most=7,
        says={"0": "", "*": "a team bids at least {min_contract}"},
    )] = 0
    ten_for_200: Annotated[bool, option(
        2, "scoring", "Ten for 200", "A contract of 10 or more scores 200 if made.",
        says="a bid of ten or more scores 200",
    )] = False
    nil_points: Annotated[int, option(
        2, "scoring", "Points for Nil", "Won or lost by a Nil, and twice by a blind one.",
        least=10, most=500, says={"*": "Nil is worth {nil_points}"},
    )] = 100
    nil_pass: Annotated[int, option(
        2, "play", "Cards passed after Nil", "Cards exchanged after a Nil.", least=0, most=4,
        says={
            "0": "",
            "1": "a Nil swaps 1 card with their partner",
            "*": "a Nil swaps {nil_pass} cards with their partner",
        },
    )] = 0
    nil_tricks_help: Annotated[bool, option(
        2, "scoring", "A failed Nil helps", "A nil's tricks count toward the contract.",
        says="a failed Nil's tricks help the team",
    )] = False
    blind_nil: Annotated[bool, option(
        1, "bidding", "Blind Nil", "Hands are dealt face down, for Blind Nil.",
        says={"true": "Blind Nil is allowed", "false": "there is no Blind Nil"},
    )] = True
    blind_nil_behind: Annotated[int, option(
        2, "bidding", "Only when behind by", "How far a team must trail to bid blind.",
        least=0, most=1000, needs={"blind_nil": True},
        says={"0": "", "*": "Blind Nil is for a team {blind_nil_behind} behind"},
    )] = 0
    blind_nil_pass: Annotated[int, option(
        2, "play", "Cards passed after Blind Nil", "Cards exchanged after a Blind Nil.",
        least=0, most=4, needs={"blind_nil": True},
        says={
            "0": "",
            "1": "a Blind Nil swaps 1 card",
            "*": "a Blind Nil swaps {blind_nil_pass} cards",
        },
    )] = 0
    bag_limit: Annotated[int, option(
        2, "scoring", "Bags to a penalty", "The bags that bring a penalty.", least=1, most=20,
        says={"1": "each bag costs {bag_penalty}", "*": "{bag_limit} bags cost {bag_penalty}"},
    )] = 10
    bag_penalty: Annotated[int, option(
        2, "scoring", "Bag penalty", "What they cost.", least=0, most=500, says={},
    )] = 100
    target_score: Annotated[int, option(
        1, "ending", "Play to", "The score that ends the game.", least=100, most=10_000, says={},
    )] = 500
    losing_score: Annotated[int, option(
        2, "ending", "Lose at", "At or below it, the game ends.", least=-1000, most=-50,
        says={"null": "", "*": "a score of {losing_score} loses"},
    )] | None = None
    max_hands: Annotated[int, option(
        2, "ending", "Most hands", "After this many hands, the game ends.", least=1, most=100,
        says={
            "null": "",
            "1": "the game ends after 1 hand",
            "*": "the game ends after {max_hands} hands",
        },
    )] | None = None

    @property
    def deck(self) -> Deck:
        return deck_for(self.deuces, self.jokers, self.jjdd)

    @property
    def bids_count_spades(self) -> bool:
        return self.bidding in ("whiz", "mirror")

    @property
    def chosen(self) -> dict[str, Any]:
        """The options that are off their defaults."""
        values = {name: getattr(self, name) for name in OPTIONS}
        return {name: value for name, value in values.items() if value != OPTIONS[name].default}

    @property
    def contradiction(self) -> Contradiction | None:
        """The first two options that cannot go together."""
        for name, value in self.chosen.items():
            for other, needed in OPTIONS[name].needs.items():
                if getattr(self, other) != needed:
                    subject = value.title() if isinstance(value, str) else OPTIONS[name].label
                    why = "needs" if needed else "cannot go with"
                    detail = f"“{subject}” {why} “{OPTIONS[other].label}”."
                    return Contradiction((name, other), detail)
        return None


# fmt: on
OPTIONS = declared_in(Rules)
RULES_VERSION = max(each.since for each in OPTIONS.values())


class Bid(Struct, frozen=True):
    tricks: Annotated[int, Meta(description="0 is Nil.")]
    blind: bool = False

    @property
    def nil(self) -> bool:
        return self.tricks == 0


class Play(NamedTuple):
    seat: Seat
    card: Card

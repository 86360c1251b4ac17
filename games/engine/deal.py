"""The deal that anyone can check, and the engine's only source of chance."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import cycle
from random import Random
from typing import Protocol

from games.engine.cards import Card, Deck
from games.engine.rules import TRICKS_PER_HAND
from games.engine.seats import Seat, clockwise_from, left_of


class Chance(Protocol):
    def seed(self) -> str:
        """32 random bytes in hex, to deal a hand from."""

    def salt(self) -> str:
        """16 random bytes in hex, so that a hash gives away nothing of a hidden field."""


class RandomChance:
    """Chance drawn from `rng`: the system's for real games, a seeded one for repeatable ones."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def seed(self) -> str:
        return self._rng.randbytes(32).hex()

    def salt(self) -> str:
        return self._rng.randbytes(16).hex()


def commitment(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def deal(
    deck: Deck, *, seed: str, cut: str, dealer: Seat, chosen: Mapping[Seat, Sequence[Card]] = {}
) -> dict[Seat, list[Card]]:
    """Each seat's 13 cards, in the order dealt. A seat with `chosen` cards gets that many fewer."""
    hands = {seat: [*chosen.get(seat, ())] for seat in clockwise_from(left_of(dealer))}
    rest = set(deck.cards).difference(*chosen.values())
    wanting = (hand for hand in cycle(hands.values()) if len(hand) < TRICKS_PER_HAND)
    for card in sorted(rest, key=lambda card: sha256(f"{seed}:{cut}:{card}".encode()).digest()):
        next(wanting).append(card)
    return hands

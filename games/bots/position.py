"""What an attentive player works out from a seat's view: who needs what, and what is still out."""

from collections.abc import Iterable
from functools import cached_property

from games.engine.cards import SPADES, SUITS, Card
from games.engine.rules import TRICKS_PER_HAND, Play, winning_play
from games.engine.scoring import POINTS_PER_TRICK
from games.engine.seats import SEATS, Seat, clockwise_from, partner_of, team_of
from games.engine.view import SeatView


class Position:
    """A view whose seat is on turn to play a card."""

    def __init__(self, view: SeatView) -> None:
        self.view = view
        self.deck = deck = view.rules.deck
        self.me, left, self.partner, right = clockwise_from(view.seat)
        self.opponents = (left, right)
        self.cards = view.cards or ()
        self.legal = view.legal_cards
        self.tricks_left = TRICKS_PER_HAND - len(view.played) // len(SEATS)
        #: The seats that play to this trick after this one.
        self.to_come = (left, self.partner, right)[: len(SEATS) - 1 - len(view.trick)]
        self.led: str | None = deck.suit[view.trick[0].card] if view.trick else None
        self.winning: Play | None = winning_play(deck, view.trick) if view.trick else None

    @cached_property
    def unseen(self) -> dict[str, list[Card]]:
        """The cards in the other three hands, by suit, highest first."""
        seen = {play.card for play in self.view.played + self.view.trick}.union(self.cards)
        unseen: dict[str, list[Card]] = {suit: [] for suit in SUITS}
        for card in self.deck.cards:
            if card not in seen:
                unseen[self.deck.suit[card]].append(card)
        return unseen

    @cached_property
    def voids(self) -> dict[Seat, set[str]]:
        """The suits that each seat has shown it does not hold."""
        voids: dict[Seat, set[str]] = {seat: set() for seat in SEATS}
        led, broken = SPADES, False
        for count, (seat, card) in enumerate(self.view.played + self.view.trick):
            suit = self.deck.suit[card]
            if count % len(SEATS) == 0:
                led = suit
                if suit == SPADES and not broken:
                    voids[seat].update(SUITS.replace(SPADES, ""))
            elif suit != led:
                voids[seat].add(led)
            broken = broken or suit == SPADES
        return voids

    def on_nil(self, seat: Seat) -> bool:
        """Whether `seat` bid nil and has not yet taken a trick."""
        return self.view.bids[seat].nil and not self.view.tricks_won[seat]

    def contract(self, seat: Seat) -> int:
        return self.view.bids[seat].tricks + self.view.bids[partner_of(seat)].tricks

    def need(self, seat: Seat) -> int:
        """The tricks that `seat`'s team still needs; below zero once it is taking bags."""
        bidders = [each for each in (seat, partner_of(seat)) if not self.view.bids[each].nil]
        return self.contract(seat) - sum(self.view.tricks_won[each] for each in bidders)

    def contract_open(self, seat: Seat) -> bool:
        """Whether the contract of `seat`'s team is neither made nor lost."""
        return 0 < self.need(seat) <= self.tricks_left

    def contract_reaches_target(self) -> bool:
        score = self.view.scores[team_of(self.me)]
        return score + POINTS_PER_TRICK * self.contract(self.me) >= self.view.rules.target_score

    def holder_is(self, seat: Seat) -> bool:
        """Whether `seat`'s card holds the trick so far."""
        return self.winning is not None and self.winning.seat == seat

    def suit(self, card: Card) -> str:
        return self.deck.suit[card]

    def held(self, suit: str) -> list[Card]:
        return self.deck.of_suit(self.cards, suit)

    def beats(self, card: Card, other: Card) -> bool:
        """Whether `card` takes over a trick that `other` holds."""
        if self.suit(card) == self.suit(other):
            return self.deck.rank[card] > self.deck.rank[other]
        return self.suit(card) == SPADES

    @cached_property
    def winners(self) -> list[Card]:
        """The legal cards that would hold the trick so far."""
        holder = self.winning
        return [card for card in self.legal if holder is None or self.beats(card, holder.card)]

    @cached_property
    def losers(self) -> list[Card]:
        return [card for card in self.legal if card not in self.winners]

    def above(self, card: Card) -> int:
        """How many unseen cards of its suit outrank `card`."""
        rank = self.deck.rank
        return sum(rank[other] > rank[card] for other in self.unseen[self.suit(card)])

    def below(self, card: Card) -> int:
        return len(self.unseen[self.suit(card)]) - self.above(card)

    def may_hold(self, seat: Seat, suit: str) -> bool:
        return bool(self.unseen[suit]) and suit not in self.voids[seat]

    def will_ruff(self, seat: Seat, suit: str) -> bool:
        """Whether `seat` is known to be out of a side suit, and not known to be out of trumps."""
        return suit != SPADES and not self.may_hold(seat, suit) and self.may_hold(seat, SPADES)

    def stands_up(self, card: Card) -> bool:
        """Whether `card`, holding the trick, is safe from all but an unforeseen ruff."""
        suit = self.suit(card)
        led = self.led or suit
        for seat in self.to_come:
            if seat == self.partner:
                continue
            if suit == led and self.will_ruff(seat, led):
                return False
            can_top = suit == led or self.will_ruff(seat, led)
            if can_top and self.may_hold(seat, suit) and self.above(card):
                return False
        return True

    def lowest(self, cards: Iterable[Card]) -> Card:
        return min(cards, key=self._worth)

    def highest(self, cards: Iterable[Card]) -> Card:
        return max(cards, key=self._worth)

    def _worth(self, card: Card) -> tuple[bool, int]:
        return self.suit(card) == SPADES, self.deck.rank[card]

"""A seat's view in the kernel's terms, and the kernel's moves in the engine's."""

from collections.abc import Iterable
from functools import cache, lru_cache, reduce

from games.bots.kernel.bits import SIDE_SUITS, TRUMPS, Cards, highest
from games.bots.kernel.scene import (
    BLIND_NIL,
    LOOK,
    MoveCode,
    Scene,
    after_bid,
    after_card,
    after_pass,
    new_scene,
    passing,
)
from games.bots.kernel.setup import BIDDINGS, NEVER, Setup
from games.engine.cards import JOKERS, SPADES, SUITS, Card, Deck
from games.engine.rules import Bid, Rules
from games.engine.seats import SEATS, clockwise_from, left_of
from games.engine.state import PlayedHand
from games.engine.view import SeatView

#: A bid, the cards of a pass in the deck's order, or a card.
Choice = Bid | tuple[Card, ...] | Card


@cache
def bits_of(deck: Deck) -> dict[Card, Cards]:
    side_suits = zip(SUITS.replace(SPADES, ""), SIDE_SUITS, strict=True)
    return {
        card: highest(bits) >> place
        for suit, bits in ((SPADES, TRUMPS), *side_suits)
        for place, card in enumerate(deck.of_suit(deck.cards, suit))
    }


@cache
def names_of(deck: Deck) -> dict[Cards, Card]:
    return {bit: card for card, bit in bits_of(deck).items()}


def encode_bid(bid: Bid) -> MoveCode:
    return BLIND_NIL if bid.blind else bid.tricks


@lru_cache(maxsize=256)
def setup_for(rules: Rules) -> Setup:
    """At the first hand of a game."""
    bits = bits_of(rules.deck)
    return Setup(
        deck=sum(bits.values()),
        jokers=sum(bits[joker] for joker in JOKERS) if rules.jokers else 0,
        target=rules.target_score,
        losing_score=-NEVER if rules.losing_score is None else rules.losing_score,
        hands_left=NEVER if rules.max_hands is None else rules.max_hands - 1,
        bidding=BIDDINGS[rules.bidding],
        min_contract=rules.min_contract,
        nil_points=rules.nil_points,
        nil_pass=rules.nil_pass,
        blind_nil_pass=rules.blind_nil_pass,
        nil_tricks_help=rules.nil_tricks_help,
        bag_limit=rules.bag_limit,
        bag_penalty=rules.bag_penalty,
        ten_for_200=rules.ten_for_200,
        spades_any_time=rules.spades_any_time,
        must_trump=rules.must_trump,
        scores=(0, 0),
        bags=(0, 0),
    )


def setup_of(view: SeatView) -> Setup:
    setup = setup_for(view.rules)
    return setup._replace(
        hands_left=setup.hands_left + 1 - view.hand_number,
        scores=(view.scores["north_south"], view.scores["east_west"]),
        bags=(view.bags["north_south"], view.bags["east_west"]),
    )


@lru_cache(maxsize=1024)
def moves_of(rules: Rules, hand: PlayedHand) -> tuple[MoveCode, ...]:
    """With 0 for each pass."""
    moves = [encode_bid(bid) for bid in hand.bids]
    opening = new_scene(setup_for(rules), SEATS.index(left_of(hand.dealer)))
    scene = reduce(after_bid, moves, opening)
    while passing(scene):
        moves.append(0)
        scene = after_pass(scene, 0)
    return (*moves, *map(bits_of(rules.deck).__getitem__, hand.cards.split()))


class Position:
    """What the seat on turn knows: the hand's moves so far, where they lead, and its own cards."""

    def __init__(self, view: SeatView, endless: bool = False) -> None:
        """An `endless` position is one of a game that no score and no hand can end."""
        self.view, self.endless = view, endless
        self._bits = bits = bits_of(view.rules.deck)
        first = left_of(view.dealer)
        bidders = clockwise_from(first)[: len(view.bids)]
        setup = setup_of(view)
        if endless:
            setup = setup._replace(target=NEVER, losing_score=-NEVER, hands_left=NEVER)
        self.opening = new_scene(setup, SEATS.index(first))
        self.history = [encode_bid(view.bids[seat]) for seat in bidders]
        scene = reduce(after_bid, self.history, self.opening)
        passes = {each.seat: each.cards for each in view.passes}
        while passing(scene) and (SEATS[scene.seat] != view.seat or view.seat in passes):
            self.history.append(self.encode(passes.get(SEATS[scene.seat], ())))
            scene = after_pass(scene, self.history[-1])
        cards = [bits[play.card] for play in view.played + view.trick]
        self.history += cards
        self.scene: Scene = reduce(after_card, cards, scene)
        self.hand = self.encode(view.cards or ())
        #: By the engine, which may know a rule that the kernel does not.
        self.legal = self.encode(view.legal_cards)

    def last_hand(self) -> tuple[Scene, tuple[MoveCode, ...]]:
        """The opening and the moves of the hand before. It may have none."""
        last = self.view.last_hand
        if last is None:
            return self.opening, ()
        opening = new_scene(self.opening.setup, SEATS.index(left_of(last.dealer)))
        return opening, moves_of(self.view.rules, last)

    def encode(self, cards: Iterable[Card]) -> Cards:
        return sum(self._bits[card] for card in cards)

    def name(self, card: Cards) -> Card:
        return names_of(self.view.rules.deck)[card]

    def names(self, cards: Cards) -> tuple[Card, ...]:
        """In the deck's order."""
        return tuple(card for card in self.view.rules.deck.cards if self._bits[card] & cards)

    def code(self, move: Choice) -> MoveCode:
        if isinstance(move, Bid):
            return encode_bid(move)
        return self.encode(move if isinstance(move, tuple) else [move])

    def choice(self, code: MoveCode) -> Choice | None:
        """The move that `code` stands for now. None is looking at face-down cards."""
        if self.view.phase != "bidding":
            return self.names(code) if self.view.phase == "passing" else self.name(code)
        if code == LOOK:
            return None
        return Bid(0, blind=True) if code == BLIND_NIL else Bid(code)

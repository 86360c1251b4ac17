"""Whether any deal gives the seat on turn its cards and lets every seat move as it did."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, product

from games.bots.advice.positions.form import BadPosition
from games.engine.bidding import allowed_bids
from games.engine.cards import SPADES, SUIT_NAMES, SUITS, Card, Deck
from games.engine.passing import passes_due
from games.engine.rules import TRICKS_PER_HAND, Rules
from games.engine.seats import SEATS, Seat, clockwise_from, partner_of
from games.engine.state import Hand

SIDE_SUITS = SUITS.replace(SPADES, "")
#: For each seat, the suits that it has shown it lacks, and how it showed that.
Voids = dict[Seat, dict[str, str]]


def check_holdings(rules: Rules, hand: Hand, cards: Sequence[Card]) -> None:
    """`cards` are those of the seat on turn. The opponents' passes in `hand` have no cards."""
    seat, deck = hand.to_move, rules.deck
    for play in hand.played + hand.trick:
        if play.card in cards:
            raise BadPosition(f"{play.card} is both in `cards` and in `played`.")
    if len(cards) != (due := _cards_left(hand, seat)):
        raise BadPosition(f"{seat.title()} should hold {due} here, but `cards` has {len(cards)}.")
    dealt, bid = _as_dealt(hand, cards), hand.bids.get(seat)
    if bid and rules.bids_count_spades and bid.tricks not in allowed_bids(rules, dealt, None):
        raise BadPosition(
            f"{seat.title()} bid {bid.tricks or 'Nil'}, but a bid in {rules.bidding} counts "
            f"spades, and it was dealt {len(deck.of_suit(dealt, SPADES))}."
        )

    voids = shown_voids(rules, hand)
    known = {seat: cards, partner_of(seat): _still_with_partner(hand)}
    for holder, held in known.items():
        for card in held:
            if shown := voids[holder].get(deck.suit[card]):
                raise BadPosition(f"{holder.title()} {shown}, but holds {card}.")
    _check_unseen(rules, hand, known, voids)


def _played_by(hand: Hand, seat: Seat) -> list[Card]:
    return [play.card for play in hand.played + hand.trick if play.seat == seat]


def _passed_by(hand: Hand, seat: Seat) -> tuple[Card, ...]:
    return dict(hand.passes).get(seat, ())


def _cards_left(hand: Hand, seat: Seat) -> int:
    gained = len(_passed_by(hand, partner_of(seat))) - len(_passed_by(hand, seat))
    return TRICKS_PER_HAND + gained - len(_played_by(hand, seat))


def _as_dealt(hand: Hand, cards: Sequence[Card]) -> list[Card]:
    """Take back the plays and then the passes of the seat on turn."""
    seat = hand.to_move
    held = {*cards, *_played_by(hand, seat)}
    for passer, passed in reversed(hand.passes):
        for card in passed:
            if passer == seat and card in held:
                raise BadPosition(f"{seat.title()} passed {card}, but still had it afterwards.")
            if passer != seat and card not in held:
                raise BadPosition(f"{seat.title()} was passed {card}, which is not in `cards`.")
        held ^= set(passed)
    return list(held)


def _still_with_partner(hand: Hand) -> list[Card]:
    """The cards that the seat on turn passed, less any that came back or have been played."""
    held: list[Card] = []
    for passer, passed in hand.passes:
        held = [*passed] if passer == hand.to_move else [c for c in held if c not in passed]
    partner = partner_of(hand.to_move)
    for seat, card in hand.played + hand.trick:
        if card in held and seat != partner:
            raise BadPosition(
                f"{seat.title()} played {card}, which was passed to {partner.title()}."
            )
    return [card for card in held if card not in _played_by(hand, partner)]


def shown_voids(rules: Rules, hand: Hand) -> Voids:
    """Raises `BadPosition` if a seat has since played a suit that it showed it lacks."""
    voids: Voids = {seat: {} for seat in SEATS}
    plays, suit, broken = hand.played + hand.trick, rules.deck.suit, rules.spades_any_time
    for index, (seat, card) in enumerate(plays):
        if shown := voids[seat].get(suit[card]):
            raise BadPosition(f"{seat.title()} {shown}, but later played {card}.")
        tricks, place = divmod(index, len(SEATS))
        led, when = suit[plays[index - place].card], f"in trick {tricks + 1}"
        if suit[card] != led:
            voids[seat][led] = f"did not follow suit to {SUIT_NAMES[led]} {when}"
            if rules.must_trump and suit[card] != SPADES:
                voids[seat].setdefault(SPADES, f"did not trump {when}")
        elif led == SPADES and not broken:
            voids[seat] |= dict.fromkeys(SIDE_SUITS, f"led {card} {when} with spades not broken")
        broken = broken or suit[card] == SPADES
    return voids


def _check_unseen(
    rules: Rules, hand: Hand, known: Mapping[Seat, Sequence[Card]], voids: Voids
) -> None:
    deck, others = rules.deck, clockwise_from(hand.to_move)[1:]
    placed = {card for seat in SEATS for card in (*known.get(seat, ()), *_played_by(hand, seat))}
    unseen = [card for card in deck.cards if card not in placed]
    room = {seat: _cards_left(hand, seat) - len(known.get(seat, ())) for seat in others}
    spades = {seat: range(1 if SPADES in voids[seat] else room[seat] + 1) for seat in others}
    if not _can_deal(deck, unseen, room, spades, voids):
        lacks = "; ".join(
            f"{seat.title()} has no {' or '.join(SUIT_NAMES[suit] for suit in voids[seat])}"
            for seat in others
            if voids[seat]
        )
        raise BadPosition(f"No deal of the unseen cards fits the suits not followed: {lacks}.")
    by_bids = {seat: _spades_by_bid(rules, hand, seat, known.get(seat, ())) for seat in others}
    counted = {seat: set(spades[seat]) & set(by_bids[seat]) for seat in others}
    if not _can_deal(deck, unseen, room, counted, voids):
        raise BadPosition(
            f"A bid in {rules.bidding} counts spades, and no deal of the {len(deck.trumps)} "
            "spades fits these `bids` and cards."
        )


def _spades_by_bid(rules: Rules, hand: Hand, seat: Seat, known: Sequence[Card]) -> range:
    """How many of the unseen spades `seat` may hold, going by its bid."""
    bid = hand.bids.get(seat)
    if bid is None or not rules.bids_count_spades or (bid.nil and rules.bidding == "whiz"):
        return range(TRICKS_PER_HAND + 1)
    gained = rules.deck.of_suit(_passed_by(hand, partner_of(seat)), SPADES)
    placed = rules.deck.of_suit([*_passed_by(hand, seat), *_played_by(hand, seat), *known], SPADES)
    left, face_down = bid.tricks + len(gained) - len(placed), 0
    if (seat, ()) in hand.passes:
        face_down = dict(passes_due(rules, hand.bids))[seat]
    return range(left - face_down, left + face_down + 1)


def _can_deal(
    deck: Deck,
    unseen: Sequence[Card],
    room: Mapping[Seat, int],
    spades: Mapping[Seat, Collection[int]],
    voids: Voids,
) -> bool:
    """Hall's condition: for some share of the spades, no group of seats is short of side cards."""
    size = {suit: len(deck.of_suit(unseen, suit)) for suit in SUITS}
    supply = {
        group: sum(size[suit] for suit in SIDE_SUITS if any(suit not in voids[s] for s in group))
        for count in range(1, len(room) + 1)
        for group in combinations(room, count)
    }
    shares = (
        dict(zip(spades, counts, strict=True))
        for counts in product(*spades.values())
        if sum(counts) == size[SPADES]
    )
    return any(
        all(sum(room[seat] - share[seat] for seat in group) <= supply[group] for group in supply)
        for share in shares
    )

"""One sentence for a move that was chosen by rule: facts that its player can check."""

from collections.abc import Sequence

from games.bots.encoding import Choice, Position
from games.bots.kernel.bidding import room_to_bid
from games.bots.kernel.bits import Cards, above, below, count, lowest, suit_of
from games.bots.kernel.reading import contract_open, is_last, need, on_nil, partner_holds, unseen
from games.bots.kernel.scene import left_of, partner_of, right_of, void_mark, winners
from games.bots.players.manners import deficit
from games.engine.cards import JOKERS, SPADES, SUIT_NAMES, Card
from games.engine.events import Json
from games.engine.rules import TRICKS_PER_HAND, Bid
from games.engine.seats import SEATS

RANK_NAMES = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
JOKER_NAMES = dict(zip(JOKERS, ("the big joker", "the little joker"), strict=True))
LOOK_FIRST = "at this score it is better to look first, and bid what the cards are worth"


def reason_for(position: Position, move: Choice | None) -> str:
    if move is None:
        words = LOOK_FIRST
    elif isinstance(move, Bid):
        words = _for_bid(position, move)
    elif isinstance(move, tuple):
        words = _for_pass(position, move)
    else:
        words = _for_card(position, move)
    return f"{words[0].upper()}{words[1:]}."


def spoken(card: Card) -> str:
    if card in JOKERS:
        return JOKER_NAMES[card]
    return f"the {RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"


def _for_bid(position: Position, bid: Bid) -> str:
    if bid.blind:
        behind = deficit(position.view)
        why = f"you are {behind} points behind, which" if behind > 0 else "Blind Nil"
        return f"{why} is worth the gamble"
    if position.view.cards is None:
        return LOOK_FIRST
    view, room = position.view, room_to_bid(position.scene)
    choice = "Nil" if bid.nil else f"a bid of {bid.tricks}"
    if len(view.legal_bids) == 1:
        return f"{choice} is all that this table's rules allow you"
    if room <= 1 and view.rules.bidding == "free":
        return f"your partner has bid {TRICKS_PER_HAND - room}, so add as little as you safely can"
    return f"you hold {_holding(position)}, which suits {choice}"


def _for_pass(position: Position, cards: Sequence[Card]) -> str:
    passed = listed([spoken(card) for card in cards])
    left = _holding(position, without=cards)
    if on_nil(position.scene, position.scene.seat):
        return f"passing {passed} leaves your nil with {left}"
    return f"passing {passed} back leaves you {left} to cover your partner's nil"


def holding_of(position: Position, without: Sequence[Card] = ()) -> Json:
    deck = position.view.rules.deck
    cards = [card for card in position.view.cards or () if card not in without]
    trumps = deck.sorted(deck.of_suit(cards, SPADES))
    side_ranks = [card[0] for card in cards if card not in trumps]
    return {
        "trumps": len(trumps),
        "top_trump": trumps[0] if trumps else None,
        "aces": side_ranks.count("A"),
        "kings": side_ranks.count("K"),
    }


def _holding(position: Position, without: Sequence[Card] = ()) -> str:
    trumps, top, aces, kings = holding_of(position, without).values()
    best = f" (up to {spoken(top)})" if top else ""
    return f"{some(trumps, 'trump')}{best}, {some(aces, 'side ace')} and {some(kings, 'side king')}"


def _for_card(position: Position, name: Card) -> str:
    scene, card = position.scene, position.encode([name])
    if len(position.view.legal_cards) == 1:
        return f"{spoken(name)} is your only legal card"
    effect = _following(position, card) if scene.trick.size else _leading(position, card)
    return f"{spoken(name)} {effect}, and {_stakes(position, card)}"


def _leading(position: Position, card: Cards) -> str:
    scene, hand, suit = position.scene, position.hand, suit_of(card)
    noun = SUIT_NAMES[position.view.rules.deck.suit[position.name(card)]].removesuffix("s")
    others = unseen(scene, hand, suit)
    if not others:
        return f"leads a suit in which nobody else has a {noun} left"
    if scene.voids & void_mark(partner_of(scene.seat), suit):
        return "leads a suit that your partner has run out of"
    if card > others:
        return f"beats every {noun} that the others hold"
    if not below(others, card):
        return f"is lower than every {noun} that the others hold"
    return f"is a lead with {some(count(above(others, card)), f'higher {noun}')} still out"


def _following(position: Position, card: Cards) -> str:
    scene = position.scene
    top = spoken(position.name(scene.trick.top))
    if partner_holds(scene):
        top = top.replace("the", "your partner's", 1)
    winning = winners(scene, position.legal)
    if not winning:
        return f"is the card to spare as you cannot beat {top}"
    if not card & winning:
        return f"stays under {top}"
    if is_last(scene):
        cheapest = card == lowest(winning) and card != winning
        return "takes the trick as cheaply as you can" if cheapest else "takes the trick"
    return f"beats {top}" if scene.trick.top & suit_of(card) else f"ruffs {top}"


def _stakes(position: Position, card: Cards) -> str:
    """Whichever of the nils and contracts bears most on `card`."""
    scene, seat = position.scene, position.scene.seat
    if on_nil(scene, seat):
        return "your nil is still alive"
    if on_nil(scene, partner_of(seat)):
        return "your partner's nil is still alive"
    if scene.trick.size:
        goes_low = not winners(scene, card)
    else:
        goes_low = card < unseen(scene, position.hand, suit_of(card))
    for rival in (right_of(seat), left_of(seat)):
        if goes_low and on_nil(scene, rival):
            return f"{SEATS[rival].title()}'s nil can still be broken"
    if contract_open(scene, seat):
        return f"your team needs {some(need(scene, seat), 'more trick')}"
    if contract_open(scene, left_of(seat)) and (not goes_low or need(scene, seat) > 0):
        tricks = some(need(scene, left_of(seat)), "more trick")
        return f"the opponents are set unless they take {tricks}"
    if need(scene, seat) > 0:
        return "your contract can no longer be made"
    return "any further trick is a bag for your team"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def some(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"

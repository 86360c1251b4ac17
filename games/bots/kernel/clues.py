"""What the guessing network is told when it asks whether a seat holds an unseen card.

Any change here needs new weights: see `games.bots.training`.
"""

from games.bots.kernel import compilable, uncounted
from games.bots.kernel.bits import (
    SIDE_SUITS,
    TOP_TRUMP,
    TRUMPS,
    Cards,
    above,
    below,
    count,
    highest,
    lowest,
    suit_of,
)
from games.bots.kernel.evidence import Evidence
from games.bots.kernel.features import HEAD, Features, bid_heard, whose_nil, within
from games.bots.kernel.network import SLOTS_PER_TABLE
from games.bots.kernel.reading import (
    contract,
    contract_open,
    partner_holds,
    spare_tricks,
    tricks_left,
)
from games.bots.kernel.scene import BLIND_NIL, SEAT_COUNT, Scene, left_of, partner_of, winners

#: The first ten tables hold groups of slots for past cards, and the next two for the rest.
PLAY_CLUES, PLAY_GROUPS, FIRST_SEAT_TABLE = 5, 6, 10
SEAT_CLUES, DEALT_CLUES = 7, 8
HEAD_SLOT = FIRST_SEAT_TABLE * SLOTS_PER_TABLE + HEAD
#: In place of the bid of a seat that has yet to speak.
NO_BID = BLIND_NIL + 1
SIDE_ACES = sum(highest(suit) for suit in SIDE_SUITS)
BEST_TRUMPS = TRUMPS & -(TOP_TRUMP >> 2)
#: A hand's `strength` is about this for each trick, beyond the strength of one that is worth none.
PER_TRICK, WORTHLESS = 10, 3


@compilable
def strength(cards: Cards) -> int:
    side = 9 * count(cards & SIDE_ACES) + 6 * count(cards & SIDE_ACES >> 1)
    trumps = 4 * count(cards & TRUMPS) + 5 * count(cards & BEST_TRUMPS)
    return side + 2 * count(cards & (SIDE_ACES >> 2 | BEST_TRUMPS >> 2)) + trumps


@compilable
def kind_of(bid: int, card: Cards) -> int:
    """Trumps and nils have weights of their own."""
    return (card & TRUMPS != 0) + 2 * (bid % BLIND_NIL == 0)


@compilable
def seat_slot(kind: int) -> int:
    """Where `seat_clues` start. `dealt_clues` follow them."""
    table = FIRST_SEAT_TABLE + kind // 2
    return table * SLOTS_PER_TABLE + kind % 2 * (SEAT_CLUES + DEALT_CLUES)


@compilable
def seat_clues(evidence: Evidence, seat: int, bid: int, style: int, card: Cards) -> Features:
    """Of the seat's bid and what it had heard. `style` is `STYLES` if that is not known."""
    now, suit, setup = evidence.scene, suit_of(card), evidence.scene.setup
    then = evidence.turns[evidence.turns_of[seat, 0]][0] if bid != NO_BID else now
    place, others = count(above(suit, card)), now.out & ~evidence.hand & suit
    lead = within((setup.scores[seat & 1] - setup.scores[left_of(seat) & 1] + 30) // 60, -3, 3)
    to_go = within((setup.target - max(setup.scores)) // 45, 0, 3)
    is_partner = seat == partner_of(now.seat)
    return (
        place + 16 * setup.bidding,
        bid + 16 * min(place, 3),
        then.auction.made + SEAT_COUNT * min(contract(then, 0) + contract(then, 1), 15),
        bid_heard(then, partner_of(seat), 2) + 16 * style,
        evidence.passed[seat]
        + 5 * is_partner
        + 10 * (is_partner and card & evidence.above_passed != 0)
        + 20 * min(setup.nil_pass, 2),
        min(count(above(others, card)), 7) + 8 * min(count(below(now.out & suit, card)), 7),
        lead + 8 * to_go + 32 * (bid == BLIND_NIL),
    )


@compilable
def play_slot(scene: Scene, played: Cards, card: Cards) -> int:
    """By whose nil was alive, how `played` stood to its trick, and how `card` stands to it."""
    how = 1 + (winners(scene, played) != 0) + 2 * (played & scene.trick.led == 0)
    relation = (1 + (card > played)) * (card & suit_of(played) != 0)
    group = 15 * whose_nil(scene) + 3 * how * (scene.trick.size > 0) + relation
    return group // PLAY_GROUPS * SLOTS_PER_TABLE + group % PLAY_GROUPS * PLAY_CLUES


@compilable
def play_clues(scene: Scene, played: Cards, card: Cards, style: int) -> Features:
    """The seat on turn in `scene` chose `played`. Would it have, if it held `card` too?"""
    own, suit = scene.out & suit_of(played), scene.out & suit_of(card)
    height, depth = min(count(above(suit, card)), 3), min(count(below(suit, card)), 3)
    wins = scene.trick.size > 0 and winners(scene, card) != 0
    between = min(count(above(below(own, max(card, played)), min(card, played))), 3)
    apart = between if own == suit else (card > played) + 2 * (card & TRUMPS != 0)
    if wins and not winners(scene, played):  # it matters more how high a card it let pass
        apart = min(count(above(scene.out & scene.trick.led, scene.trick.top)), 6) // 2
    seat = scene.seat
    mood = contract_open(scene, seat) + 2 * contract_open(scene, left_of(seat))
    return (
        apart + 4 * height + 16 * wins + 32 * partner_holds(scene),
        scene.trick.size
        + 4 * wins
        + 8 * min(count(above(own, played)), 3)
        + 32 * (played & TRUMPS != 0),
        mood + 4 * within(spare_tricks(scene), 0, 3) + 16 * wins + 32 * (height == 0),
        min(count(below(own, played)), 7) + 8 * depth + 32 * (tricks_left(scene) > 9),
        style + 4 * apart + 16 * wins + 32 * (height == 0),
    )


@uncounted
def dealt_clues(
    card: Cards, held: Cards, whole: Cards, rest: Cards, room: int, shown: int, trumps_due: int
) -> Features:
    """Of the guess so far. Cards are dealt from the top, so `card` is the best of `rest`.

    The seat now has `held`, was dealt `whole`, and has `room` for more of `rest`. `shown` is the
    strength that its bid shows, and `trumps_due` the trumps. Each is negative if it shows none.
    """
    suit, short = suit_of(card), 0
    for done in SIDE_SUITS:
        short += max(0, 3 - count(whole & done)) * (done > suit)
    stage = (card > SIDE_SUITS[0]) + (card > SIDE_SUITS[1]) + (card > SIDE_SUITS[2])
    in_suit, lacks = count(rest & suit), shown - strength(whole)
    over = (whole & suit) >> count(card - 1) + 1
    return (
        room + 14 * min(count(held & suit), 3),
        min(count(rest) - room, 15) + 16 * min(in_suit - 1, 3),
        min(in_suit - 1, 9) + 10 * min(count(whole & suit), 5),
        (1 + within(lacks // 3, -5, 9)) * (shown >= 0) + 16 * stage,
        _exposure(card, whole, in_suit)
        if shown == 0
        else _pull(card, rest, room, lacks) * (shown > 0),
        min(count(whole & TRUMPS), 7) + 8 * min(short, 3) + 32 * (stage == 0),
        (over & 7) + 8 * min(count(above(suit, card)), 7),
        (1 + within(trumps_due - count(held), 0, 6) + 8 * min(in_suit, 7))
        * ((trumps_due >= 0) & (suit == TRUMPS)),
    )


@compilable
def _pull(card: Cards, rest: Cards, room: int, lacks: int) -> int:
    """How much more than its share of the strength left the seat needs, by the worth of `card`."""
    share = room / count(rest)
    pull = (lacks - share * strength(rest)) / (1 + room * (1 - share) / 4)
    return (
        1 + within(int(0.8 * pull + 16.5), 10, 24) + 16 * (min(3, max(0, strength(card) // 2 - 1)))
    )


@compilable
def _exposure(card: Cards, whole: Cards, in_suit: int) -> int:
    """For a nil: how high its lowest card of the suit is so far, and the cards left below it."""
    suit = suit_of(card)
    bottom = (count(below(suit, lowest(whole & suit))) + 3) // 2 * (whole & suit != 0)
    return min(bottom, 7) + 8 * min(in_suit - 1, 7)

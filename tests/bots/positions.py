"""Positions to put to a bot: thousands that are generated, and single ones written out."""

from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

from games.bots.kernel.learned import new_policy
from games.bots.kernel.network import load_weights
from games.bots.kernel.setup import Setup
from games.bots.players.casual import Casual
from games.bots.selfplay import play_game
from games.engine.bidding import allowed_bids
from games.engine.cards import SPADES
from games.engine.passing import Pass
from games.engine.presets import choose_rules
from games.engine.rules import OPTIONS, Bid, Play, Rules
from games.engine.seats import SEATS, TEAMS, clockwise_from, left_of, partner_of, team_of
from games.engine.tricks import legal_cards, winning_card, winning_play
from games.engine.view import SeatView, seat_view
from tests.engine.strategies import seeded_rules

VARIANTS = {
    "standard": Rules(),
    "deuces": Rules(deuces=True),
    "jokers": Rules(jokers=True),
    "both": Rules(deuces=True, jokers=True),
}
HANDS = 480
#: The kernel is held to the engine only under the options that it has been taught.
TAUGHT = [name for name, option in OPTIONS.items() if option.since <= 2 or name in Setup._fields]
#: These follow the others, each under its own random house rules.
HOUSE_HANDS = 240


class Erratic:
    """A casual player who, at the rate of `whim`, makes any legal move at all."""

    def __init__(self, whim):
        self.whim = whim

    def bids_blind(self, view, rng):
        return rng.random() < self.whim / 8

    def bid(self, view, rng):
        if rng.random() < self.whim:
            return rng.choice([view.legal_bids[0], rng.choice(view.legal_bids)])
        return Casual().bid(view, rng)

    def pass_cards(self, view, rng):
        if rng.random() < self.whim:
            return tuple(rng.sample(view.cards, view.pass_count))
        return Casual().pass_cards(view, rng)

    def play(self, view, rng):
        if rng.random() < self.whim:
            return rng.choice(view.legal_cards)
        return Casual().play(view, rng)


def row_with(teams):
    """A scoresheet row that leaves these totals, and shows nobody's leaning."""
    bids = {seat: {"tricks": 3, "blind": False} for seat in SEATS}
    return {"teams": teams, "bids": bids, "tricks_won": dict(zip(SEATS, (4, 3, 3, 3), strict=True))}


def one_hand(seed):
    """The states of a hand, and the one after it. Players, rules and score vary by seed."""
    rng = Random(seed)
    if seed < HANDS:
        rules = replace(list(VARIANTS.values())[seed % 4], blind_nil=rng.random() < 0.7)
    else:
        rules = seeded_rules(rng, among=TAUGHT)
    players = dict.fromkeys(SEATS, Erratic(whim=rng.choice([0, 0.1, 0.3, 1])))
    states = []
    for after in play_game(players, rules, seed):
        if after.scoresheet:
            break
        states.append(after)
    most = rules.target_score - 1
    scores = [rng.choice([rng.randint(-200, most), rng.randint(most - 59, most)]) for _ in TEAMS]
    teams = {
        team: {"score": score, "bags": rng.randrange(rules.bag_limit)}
        for team, score in zip(TEAMS, scores, strict=True)
    }
    return [replace(state, scoresheet=(row_with(teams),)) for state in states], after


@cache
def hands(house=False):
    seeds = range(HANDS, HANDS + HOUSE_HANDS) if house else range(HANDS)
    return [one_hand(seed) for seed in seeds]


@cache
def states(house=False):
    """Every generated state, shuffled so that any slice is a fair mix."""
    every = [state for hand, _ in hands(house) for state in hand]
    Random(0).shuffle(every)
    return every


def varied_states(count):
    """`count` states under house rules, of which a third are in each phase."""
    return [
        state
        for phase in ("bidding", "passing", "playing")
        for state in [each for each in states(True) if each.phase == phase][: count // 3]
    ]


def face_up(state):
    """The view of the seat on turn, once it has looked."""
    return seat_view(replace(state, hand=replace(state.hand, seen=SEATS)), state.to_move)


@cache
def _views(phase, house):
    return [face_up(state) for state in states(house) if state.hand.phase == phase]


def views(phase, where=lambda view: True, *, count, house=False):
    """The first `count` generated views that fit. Fails if there are too few to prove anything."""
    found = list(islice(filter(where, _views(phase, house)), count))
    assert len(found) == count
    return found


def written(cards, *, bids="", trick="", scores=(0, 0), bags=(0, 0), **rules):
    """South's view in the bidding or the first trick. `bids` start with the first bidder."""
    rules, trick, bids = choose_rules(rules), trick.split(), [int(bid) for bid in bids.split()]
    playing = len(bids) == len(SEATS)
    order = clockwise_from(SEATS[-len(trick if playing else bids)])
    hand = None if cards is None else tuple(rules.deck.sorted(cards.split()))
    assert hand is None or len(set(hand)) == 13
    legal = legal_cards(rules, hand or (), trick, spades_broken=False)
    made = dict(zip(order, map(Bid, bids), strict=False))
    return SeatView(
        seat="south",
        rules=rules,
        phase="playing" if playing else "bidding",
        dealer=order[-1],
        cards=hand,
        legal_bids=() if playing else allowed_bids(rules, hand or (), made.get("north")),
        pass_count=0,
        passes=(),
        hand_number=1,
        legal_cards=tuple(legal) if playing else (),
        bids=made,
        played=(),
        trick=tuple(map(Play, order, trick)),
        tricks_won=dict.fromkeys(SEATS, 0),
        spades_broken=False,
        scores=dict(zip(TEAMS, scores, strict=True)),
        bags=dict(zip(TEAMS, bags, strict=True)),
    )


def to_pass(cards, *, bids, received="", **rules):
    """South's view on its turn to pass. `cards` are as dealt, and `bids` start with its own."""
    view, received = written(cards, bids=bids, **rules), tuple(received.split())
    return replace(
        view,
        phase="passing",
        cards=tuple(view.rules.deck.sorted(view.cards + received)),
        legal_cards=(),
        pass_count=view.rules.nil_pass,
        passes=(Pass("north", received),) if received else (),
    )


# Facts about a view, worked out with the engine alone so that they can check the bots' own.


def holder(view):
    return winning_play(view.rules.deck, view.trick) if view.trick else None


def partner_holds(view):
    return bool(view.trick) and holder(view).seat == partner_of(view.seat)


def winners(view):
    trick = [play.card for play in view.trick]
    return [c for c in view.legal_cards if winning_card(view.rules.deck, [*trick, c]) == c]


def can_win_or_lose(view):
    return 0 < len(winners(view)) < len(view.legal_cards)


def is_last(view):
    return len(view.trick) == 3


def on_nil(view, seat):
    return view.bids[seat].nil and view.tricks_won[seat] == 0


def rivals(view):
    return TEAMS[team_of(left_of(view.seat))]


def nobody_bid_nil(view):
    return not any(bid.nil for bid in view.bids.values())


def contract(view, seat):
    return sum(view.bids[each].tricks for each in TEAMS[team_of(seat)])


def need(view, seat):
    helps = view.rules.nil_tricks_help
    bidders = [each for each in TEAMS[team_of(seat)] if helps or not view.bids[each].nil]
    return contract(view, seat) - sum(view.tricks_won[each] for each in bidders)


def contract_open(view, seat):
    return 0 < need(view, seat) <= len(view.cards)


def trumps(view, cards):
    return view.rules.deck.of_suit(cards, SPADES)


def unseen(view, suit):
    seen = {play.card for play in view.played + view.trick} | set(view.cards)
    return [c for c in view.rules.deck.of_suit(view.rules.deck.cards, suit) if c not in seen]


def unseen_above(view, card):
    deck = view.rules.deck
    return [other for other in unseen(view, deck.suit[card]) if deck.rank[other] > deck.rank[card]]


def lowest(view, cards):
    deck = view.rules.deck
    return min(cards, key=lambda card: (deck.suit[card] == SPADES, deck.rank[card]))


def shown_voids(view):
    """Each (seat, suit) given away by not following, or by leading spades before they broke."""
    plays, suit = view.played + view.trick, view.rules.deck.suit
    led = [suit[plays[index - index % 4].card] for index in range(len(plays))]
    voids = [(p.seat, each) for p, each in zip(plays, led, strict=True) if suit[p.card] != each]
    if view.rules.must_trump:
        discards = zip(plays, led, strict=True)
        voids += [(p.seat, SPADES) for p, each in discards if suit[p.card] not in (each, SPADES)]
    first_trump = next((i for i, play in enumerate(plays) if suit[play.card] == SPADES), None)
    if first_trump is not None and first_trump % 4 == 0 and not view.rules.spades_any_time:
        voids += [(plays[first_trump].seat, each) for each in "HCD"]
    return voids


def plain_policy():
    """With Python's own integers, which unlike numpy's know their bit length."""
    policy = new_policy(load_weights())
    return policy._replace(moves=policy.moves.tolist())

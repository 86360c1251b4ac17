"""How hard a searching level thinks. A budget is a count, not a time, so a seed repeats a game."""

from typing import NamedTuple

from games.bots.encoding import Position, setup_of
from games.bots.kernel.bidding import count_tricks
from games.bots.kernel.bits import count
from games.bots.kernel.reading import on_nil, tricks_left
from games.bots.kernel.scene import SEAT_COUNT, bidding, passing, tally
from games.bots.kernel.search import Plan
from games.bots.kernel.setup import Setup
from games.engine.rules import TRICKS_PER_HAND

#: The expert's budget for a bid, and for a card by the trick that it is played to.
BID_STEPS = 105_000
CARD_STEPS = (45_000,) * 4 + (65_000, 90_000) + (115_000,) * 3 + (90_000,) * 4
NIL_STEPS = (90_000,) * 3 + (120_000,) * 6 + (90_000,) * 4
#: At the deal, the policy's opinion counts as much as this many guessed deals. It counts for less
#: as the cards go, since each guess then says more.
TRUST = 260
#: In these first tricks only a long search adds to the policy, unless a nil is at stake.
OPENING_TRICKS, OPENING_TRUST = 3, 600
#: For a bid once one good hand could end the game, where the policy knows the score too roughly.
ENDING_STEPS, ENDING_TRUST, ONE_GOOD_HAND = 380_000, 40, 130
#: For a pass, of which the policy has no opinion.
PASS_STEPS = 190_000
#: For Blind Nil, which is nearly always plainly wrong, and how many times that to confirm one.
BLIND_STEPS, SECOND_LOOK = 15_000, 30
#: No search is longer, whatever the level. At most it takes about 25 ms.
MOST_STEPS = 1_450_000
#: A level guesses once more for each deal from this trick on, when there is more to read back.
#: It does so too for a bid that may end the game.
LATE_TRICK = 6
#: A hint quotes its figures, so it guesses this many times more.
HINT_GUESSES = 3
#: A high bid beside a strong hand shows a rare holding, which the network seldom guesses. So there
#: are more guesses the further the two together exceed the usual tricks.
USUAL_TRICKS, MOST_GUESSES = 7.5, 20


class Effort(NamedTuple):
    times: float  # the expert's budget
    searches_opening: bool
    guesses: int  # see `Plan`
    nil_handicap: float  # the points that a Nil must gain, as partners dislike one that barely pays


EXPERT = Effort(times=1, searches_opening=False, guesses=1, nil_handicap=19)
MASTER = Effort(times=30, searches_opening=True, guesses=3, nil_handicap=8)


def plan_for(position: Position, effort: Effort, deals: int = 0) -> Plan:
    steps, trust = _budget(position, effort)
    steps, game = min(round(effort.times * steps), MOST_STEPS), setup_of(position.view)
    guesses = _guesses(position, effort.guesses + HINT_GUESSES * (deals > 0))
    return Plan(steps, trust, guesses, deals, game)


def _guesses(position: Position, usual: int) -> int:
    scene = position.scene
    if not bidding(scene):
        return usual + (TRICKS_PER_HAND - tricks_left(scene) >= LATE_TRICK)
    highest_bid = max(tally(scene.auction.bids, seat) for seat in range(SEAT_COUNT))
    excess = max(0.0, count_tricks(scene, position.hand) + highest_bid - USUAL_TRICKS)
    return min(int((usual + _may_end(scene.setup)) * (1 + 2 * excess)), MOST_GUESSES)


def _may_end(setup: Setup) -> bool:
    to_go = min(setup.target - max(setup.scores), min(setup.scores) - setup.losing_score)
    return to_go <= ONE_GOOD_HAND or setup.hands_left <= 0


def _budget(position: Position, effort: Effort) -> tuple[int, int]:
    """The steps, and the trust in the policy."""
    scene, setup = position.scene, position.scene.setup
    if passing(scene):
        return PASS_STEPS, 0
    if not position.hand:
        return BLIND_STEPS, 0
    if bidding(scene) and _may_end(setup):
        return ENDING_STEPS, ENDING_TRUST
    trust = round(TRUST * (count(scene.out) / count(setup.deck)) ** 2)
    if bidding(scene):
        return BID_STEPS, trust
    trick = TRICKS_PER_HAND - tricks_left(scene)
    if any(on_nil(scene, seat) for seat in range(SEAT_COUNT)):
        return NIL_STEPS[trick], trust
    if trick < OPENING_TRICKS:
        return CARD_STEPS[trick] * effort.searches_opening, OPENING_TRUST
    return CARD_STEPS[trick], trust

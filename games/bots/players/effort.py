"""How hard a searching level thinks. A budget is a count, not a time, so a seed repeats a game."""

from typing import NamedTuple

from games.bots.encoding import Position, setup_of
from games.bots.kernel.bits import count
from games.bots.kernel.reading import on_nil, tricks_left
from games.bots.kernel.scene import SEAT_COUNT, bidding, passing
from games.bots.kernel.search import Plan
from games.engine.rules import TRICKS_PER_HAND

#: The expert's budget for one decision.
STEPS = 110_000
#: For the first tricks of a hand without a nil, where a search adds little to the policy.
OPENING_STEPS, OPENING_TRICKS = 40_000, 3
#: At the deal, the policy's opinion counts as much as this many guessed deals. It counts for less
#: as the cards go, since each guess then says more.
TRUST = 330
#: For a bid once one good hand could end the game, where the policy knows the score too roughly.
ENDING_STEPS, ENDING_TRUST, ONE_GOOD_HAND = 190_000, 50, 130
#: For a pass, of which the policy has no opinion.
PASS_STEPS = 250_000
#: For Blind Nil, which is nearly always plainly wrong, and how many times that to confirm one.
BLIND_STEPS, SECOND_LOOK = 50_000, 20


class Effort(NamedTuple):
    times: float  # the expert's budget
    learned_cards: int  # see `Plan`
    more_swaps: int
    nil_handicap: float  # the points that a Nil must gain, as partners dislike one that barely pays


EXPERT = Effort(times=1, learned_cards=16, more_swaps=0, nil_handicap=19)
MASTER = Effort(times=8, learned_cards=52, more_swaps=2, nil_handicap=8)


def plan_for(position: Position, effort: Effort, deals: int = 0) -> Plan:
    steps, trust = _budget(position)
    steps, game = round(effort.times * steps), setup_of(position.view)
    return Plan(steps, trust, effort.learned_cards, effort.more_swaps, deals, game)


def _budget(position: Position) -> tuple[int, int]:
    """The steps, and the trust in the policy."""
    scene, setup = position.scene, position.scene.setup
    if passing(scene):
        return PASS_STEPS, 0
    if not position.hand:
        return BLIND_STEPS, 0
    to_go = min(setup.target - max(setup.scores), min(setup.scores) - setup.losing_score)
    if bidding(scene) and (to_go <= ONE_GOOD_HAND or setup.hands_left <= 0):
        return ENDING_STEPS, ENDING_TRUST
    trust = round(TRUST * (count(scene.out) / count(setup.deck)) ** 2)
    # A seat that has yet to bid counts as on nil.
    nil = any(on_nil(scene, seat) for seat in range(SEAT_COUNT))
    opening = tricks_left(scene) > TRICKS_PER_HAND - OPENING_TRICKS and not nil
    return OPENING_STEPS if opening else STEPS, trust

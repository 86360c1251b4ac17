"""What the hands that are over say of each seat: its style, and how far its bids lean.

The two are judged together, since a newcomer is far likelier than others to bid too much.
"""

import numpy as np

from games.bots.kernel import outlined
from games.bots.kernel.evidence import bid_likelihood, gather, likelihood
from games.bots.kernel.learned import STYLES, Figures, Policy
from games.bots.kernel.network import Numbers
from games.bots.kernel.scene import SEAT_COUNT, Scene
from games.bots.kernel.setup import FREE

#: The tricks that a seat may bid above what its hands are worth.
LEANINGS = (-1, 0, 1, 2)
#: The share of players with each style, and of each style with each leaning.
STYLE_SHARES = (0.77, 0.14, 0.09)
LEANING_SHARES = ((0.005, 0.955, 0.035, 0.005), (0.01, 0.92, 0.06, 0.01), (0.02, 0.45, 0.48, 0.05))
#: How often a seat's style in one hand says nothing of the next, as when it has a new player.
NEW_STYLES = 0.05
#: Anything less is ignored, so that sound bidders are not second-guessed for their luck.
LEAST_LEANING = 0.25


@outlined
def read_habits(
    policy: Policy, opening: Scene, moves: Numbers, sheet_fits: Figures
) -> tuple[Figures, Figures]:
    """The chance of each [seat, style] in the next hand, and each seat's leaning.

    `moves` are those of the last hand, or none. `sheet_fits` is how well each [seat, leaning]
    explains the scoresheet.
    """
    evidence = gather(opening, moves, 0, np.ones((SEAT_COUNT, STYLES)))
    styles, leanings = np.zeros((SEAT_COUNT, STYLES)), np.zeros(SEAT_COUNT)
    for seat in range(SEAT_COUNT):
        of_cards, total = likelihood(evidence, policy, seat, 0, STYLE_SHARES), 0.0
        for nth, leaning in enumerate(LEANINGS):
            policy.leanings[seat] = leaning
            of_bid = bid_likelihood(evidence, policy, seat, 0)
            for style in range(STYLES):
                weight = LEANING_SHARES[style][nth] * sheet_fits[seat, nth]
                weight *= of_bid[style] * of_cards[style]
                styles[seat, style] += weight
                leanings[seat] += weight * leaning
                total += weight
        policy.leanings[seat] = 0
        leanings[seat] /= total
        if abs(leanings[seat]) < LEAST_LEANING or opening.setup.bidding != FREE:
            leanings[seat] = 0
        for style in range(STYLES):
            styles[seat, style] *= (1 - NEW_STYLES) / total
            styles[seat, style] += NEW_STYLES * STYLE_SHARES[style]
    return styles, leanings

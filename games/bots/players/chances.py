"""From the share of play-outs in which a thing happens to the chance that it really does.

Imagined players follow the policy, while real ones think hardest when much is at stake. So they
save more nils, and set more doubtful contracts. The pairs were fitted to 1,600 games of self-play.
"""

from numpy import interp

_NILS = {0: 0, 0.02: 0.07, 0.15: 0.2, 0.35: 0.425, 0.65: 0.74, 0.85: 0.89, 0.97: 0.97, 1: 1}
_CONTRACTS = {0: 0, 0.03: 0.04, 0.15: 0.15, 0.35: 0.335, 0.55: 0.535, 0.8: 0.79, 0.9: 0.9, 1: 1}


def nil_chance(share: float) -> float:
    return float(interp(share, list(_NILS), list(_NILS.values())))


def contract_chance(share: float) -> float:
    return float(interp(share, list(_CONTRACTS), list(_CONTRACTS.values())))

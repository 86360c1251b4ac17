"""From the share of play-outs in which a thing happens to the chance that it really does.

Imagined players follow the policy, while real ones think hardest when much is at stake. So they
save more nils, and set more doubtful contracts. The pairs were fitted to 600 games of self-play.
"""

from numpy import interp

_NILS = {0: 0, 0.02: 0.06, 0.15: 0.21, 0.35: 0.44, 0.65: 0.745, 0.85: 0.9, 0.97: 0.974, 1: 1}
_CONTRACTS = {0: 0, 0.15: 0.13, 0.35: 0.31, 0.55: 0.52, 0.8: 0.8, 1: 1}


def nil_chance(share: float) -> float:
    return float(interp(share, list(_NILS), list(_NILS.values())))


def contract_chance(share: float) -> float:
    return float(interp(share, list(_CONTRACTS), list(_CONTRACTS.values())))

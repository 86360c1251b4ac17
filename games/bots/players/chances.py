"""From the share of play-outs in which a thing happens to the chance that it really does.

Imagined players follow the policy, while real ones think hardest when a nil or a contract is in
danger, and so save more of them. The pairs below were fitted to 900 games of self-play.
"""

from numpy import interp

_NILS = {0: 0, 0.03: 0.06, 0.2: 0.25, 0.4: 0.47, 0.6: 0.70, 0.8: 0.84, 0.92: 0.92, 1: 1}
_CONTRACTS = {0: 0, 0.05: 0.08, 0.2: 0.25, 0.5: 0.51, 0.7: 0.7, 1: 1}


def nil_chance(share: float) -> float:
    return float(interp(share, list(_NILS), list(_NILS.values())))


def contract_chance(share: float) -> float:
    return float(interp(share, list(_CONTRACTS), list(_CONTRACTS.values())))

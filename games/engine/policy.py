"""How patient the server is. A game keeps the policy that it was opened under.

The audit decides old games again, so a released version never changes: add another instead.
"""

from typing import NamedTuple

_MINUTE = 60 * 1000
_DAY = 24 * 60 * _MINUTE


class Policy(NamedTuple):
    """Times are in milliseconds."""

    timeouts_until_away: int
    phrases_a_hand: int
    most_hands: int
    wait_for_company: int
    wait_for_a_move: int
    wait_on_a_shared_deal: int  # longer than whoever dealt it will take to stop it
    wait_when_strangers_pause: int  # they are not kept waiting for each other's return


POLICIES = {
    1: Policy(
        timeouts_until_away=2,
        phrases_a_hand=10,
        most_hands=1000,
        wait_for_company=_DAY,
        wait_for_a_move=30 * _DAY,
        wait_on_a_shared_deal=60 * _DAY,
        wait_when_strangers_pause=5 * _MINUTE,
    )
}
POLICY_VERSION = max(POLICIES)
MAX_HANDS = max(policy.most_hands for policy in POLICIES.values())

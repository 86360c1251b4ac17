"""Card play by rules of thumb. It reads one hand and the scene, never another player's cards."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import Cards, lowest
from games.bots.kernel.ducking import duck
from games.bots.kernel.nils import attacks_nil, cover, lead_at_nil, nil_is_exposed
from games.bots.kernel.reading import (
    best_offer,
    contract_open,
    on_nil,
    plays_for_contract,
    shortfall,
    spare_tricks,
    tricks_left,
)
from games.bots.kernel.scene import Scene, left_of, legal_cards, partner_of
from games.bots.kernel.taking import take

#: With no more spare tricks than this, a set is worth the bags that trying for it may cost.
SET_WITHIN = 2


@compilable
def choose_card(scene: Scene, hand: Cards) -> Cards:
    legal = legal_cards(scene, hand)
    if legal == lowest(legal):
        return legal
    ducking = on_nil(scene, scene.seat)
    if not ducking and on_nil(scene, partner_of(scene.seat)):
        card = cover(scene, hand, legal)
        if card:
            return card
        if legal & scene.trick.led and _can_save_high_cards(scene, hand):
            return lowest(legal)
    elif not ducking and attacks_nil(scene):
        if scene.trick.size == 0:
            return best_offer(lead_at_nil, scene, hand, legal)
        ducking = nil_is_exposed(scene, hand)
    if ducking or not wants_tricks(scene, hand):
        return duck(scene, hand, legal)
    return take(scene, hand, legal)


@compilable
def wants_tricks(scene: Scene, hand: Cards) -> bool:
    """Until the contract is safe, and after that while the opponents might be set."""
    seat = scene.seat
    if scene.setup.bag_penalty <= scene.setup.bag_limit:
        return True  # a bag's point pays for its share of the penalty
    if (
        contract_open(scene, seat)
        and shortfall(scene, hand) > 0
        and plays_for_contract(scene, seat)
    ):
        return True
    return contract_open(scene, left_of(seat)) and spare_tricks(scene) <= SET_WITHIN


@compilable
def _can_save_high_cards(scene: Scene, hand: Cards) -> bool:
    """For covering the partner later, when they will win their tricks anyway."""
    can_set = contract_open(scene, left_of(scene.seat)) and spare_tricks(scene) <= 0
    return not can_set and 2 * shortfall(scene, hand) <= tricks_left(scene)

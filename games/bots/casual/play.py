"""Card play by rules of thumb."""

from games.bots.position import Position
from games.engine.cards import Card


def choose_card(at: Position) -> Card:
    if at.on_nil(at.me) or not (at.contract_open(at.me) or at.on_nil(at.partner)):
        return at.highest(at.losers) if at.losers else at.lowest(at.legal)
    if at.holder_is(at.partner) and not at.on_nil(at.partner):
        return at.lowest(at.legal)
    return at.lowest([card for card in at.winners if at.stands_up(card)] or at.legal)

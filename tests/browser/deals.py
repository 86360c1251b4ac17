"""Practice games on chosen deals, so that no test waits for luck."""

from tests.browser.tab import advance, to_play

#: South's ace of hearts is as plain a winner as there is, and all four hold every suit.
MIXED = {
    "south": "7S 4S 2S AH 9H 4H 8C 6C 3C KD 7D 5D 2D",
    "west": "KS QS 3S QH JH 8H AC 7C 2C AD JD TD 4D",
    "north": "AS JS 8S KH 7H 5H 2H KC JC TC QD 9D 8D",
    "east": "TS 9S 6S 5S TH 6H 3H QC 9C 5C 4C 6D 3D",
}
ALL_SPADES = {"south": " ".join(f"{rank}S" for rank in "23456789TJQKA")}


def dealt(player, hands, *, dealer="east", rules=None, **settings):
    """A game's path. With East dealing, South bids and leads first."""
    deal = {seat: cards.split() for seat, cards in hands.items()}
    rules = {"blind_nil": False, **(rules or {})}
    options = {"deals": [deal], "dealer": dealer, "seed": "test", "rules": rules}
    return player.solo(mode="practice", **options, **settings)


def on_lead(player, hands, bid, **settings):
    game = dealt(player, hands, **settings)
    player.post(f"{game}/bids", tricks=bid)
    advance(game, [player], to_play)
    return game

"""Two logs that one viewer must not be able to tell apart."""

from copy import deepcopy
from dataclasses import replace
from random import Random
from uuid import uuid4

from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.engine.commands import CreateGame, MakeBid, Start, TakeSeat
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.events import chained
from games.engine.rules import Bid, Rules
from games.engine.seats import SEATS
from games.engine.settings import Settings
from games.engine.state import State
from games.store.table import now


class Script:
    """A seeded game, played on the engine alone."""

    def __init__(self, people, mode="", match=None, **rules):
        self.rng = Random(2)
        self.state, self.events = State(), []
        mode = mode or ("duo" if "north" in people else "solo")
        settings = Settings(mode, Rules(**rules), bot_level="casual", turn_seconds=30)
        settings = replace(settings, **match or {})
        self.do(CreateGame(settings, first_dealer="west"))
        for seat, caller in people.items():
            self.do(TakeSeat(seat, caller.id))
        if self.state.hand is None:
            self.do(Start())

    def do(self, command):
        chance = RandomChance(self.rng)
        events, self.state = decide(self.state, command, at=now(), chance=chance)
        self.events += events
        return self

    def bid(self, *bids):
        for tricks in bids:
            seat = self.state.to_move
            self.do(
                MakeBid(seat, Bid(tricks), by="player" if seat in self.state.present else "bot")
            )
        return self

    def until(self, hand_number, phase, seat=None, tricks=0):
        def there(hand):
            here = (hand.number, hand.phase, hand.to_move if seat else None)
            return here == (hand_number, phase, seat) and len(hand.played) >= 4 * tricks

        while not there(self.state.hand):
            move = take_turn(Casual(), self.state, self.rng)
            self.do(replace(move, by="player") if move.by == "timeout" else move)
        return self

    def record(self):
        game = str(uuid4())
        events = list(chained(game, self.events))
        return {"game": game, "players": dict.fromkeys(SEATS), "events": events}


def twin_of(record, known_seat):
    """The same game, but every unplayed card outside `known_seat` is in another hand.

    Its unrevealed seeds and its salts differ too. Its id and hashes are kept, so that answers can
    be compared byte for byte.
    """
    twin, rng = deepcopy(record), Random(3)
    seeded = [each for each in twin["events"] if each["type"] in ("game_created", "hand_dealt")]
    for event in seeded[-2:]:  # this hand's seed, and the next's
        event["data"]["seed" if event["seq"] == 1 else "next_seed"] = rng.randbytes(32).hex()
    for event in twin["events"]:
        if "salt" in event["data"]:
            event["data"]["salt"] = rng.randbytes(16).hex()

    hands, since = seeded[-1]["data"]["hands"], twin["events"][seeded[-1]["seq"] :]
    played = {each["data"]["card"] for each in since if each["type"] == "card_played"}
    passes = [each["data"] for each in since if each["type"] == "cards_passed"]
    known = {
        c for each in passes if known_seat in (each["seat"], each["to"]) for c in each["cards"]
    }
    hidden = [
        card
        for seat in SEATS
        for card in hands[seat]
        if seat != known_seat and card not in played | known
    ]
    most = max(len(set(hand) - played) for hand in hands.values())
    swap = dict(zip(hidden, hidden[most:] + hidden[:most], strict=True))
    for seat, hand in hands.items():
        assert not {swap[card] for card in hand if card in swap} & set(hand)
        hands[seat] = [swap.get(card, card) for card in hand]
    for event in since:
        if "cards" in event["data"]:
            event["data"]["cards"] = [swap.get(card, card) for card in event["data"]["cards"]]
    return twin

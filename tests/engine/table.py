"""A seeded game in memory, which takes commands and keeps its events. It needs no bot."""

from contextlib import contextmanager
from random import Random

import pytest
from msgspec.structs import replace

from games.audit.record import build_record
from games.engine.bidding import legal_bids, why_no_blind_nil
from games.engine.clock import next_due
from games.engine.commands import (
    Abandon,
    ChangePace,
    CreateGame,
    Cut,
    Leave,
    Look,
    MakeBid,
    PassCards,
    PlayCard,
    Refusal,
    Resume,
    TakeSeat,
)
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.events import chained
from games.engine.evolve import replay
from games.engine.rules import Bid, Rules
from games.engine.settings import MODES, Settings
from games.engine.state import State
from games.engine.tricks import sure_tricks
from games.engine.view import seat_view, table_view

GAME_ID = "5b0c1f0e-7a52-4d3b-9c66-0d2f6e8a41b7"
PLAYER_IDS = {
    "south": "a1d0a000-0000-4000-8000-000000000001",
    "north": "b0b00000-0000-4000-8000-000000000002",
    "west": "c0c00000-0000-4000-8000-000000000003",
    "east": "d0d00000-0000-4000-8000-000000000004",
}
NAMES = {"south": "Ada", "north": "Bob", "west": "Cy", "east": "Dee"}
PLAYERS = {id: {"id": id, "display_name": NAMES[seat]} for seat, id in PLAYER_IDS.items()}
START = 1_769_886_245_123  # 2026-01-31T19:04:05.123Z
VARIANTS = {
    "standard": {},
    "deuces": {"deuces": True},
    "jokers": {"jokers": True},
    "both": {"deuces": True, "jokers": True},
}
STANDARD, DEUCES, JOKERS, BOTH = (Rules(**options).deck for options in VARIANTS.values())
MATCH = (
    "queued",
    "rated",
    "pairs",
    "forfeit_after",
    "covered",
    "policy_version",
    "opening",
    "deals",
)
NIL, BLIND_NIL = Bid(0), Bid(0, blind=True)


def hand(cards):
    return cards.split()


def types(events):
    return [event.type for event in events]


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as raised:
        yield raised
    assert raised.value.code == code


class Table:
    """East deals first unless told otherwise, so South is first to bid and to lead."""

    def __init__(
        self, seed=0, *, mode="solo", turn_seconds=None, dealer="east", seated=None, **rules
    ):
        self.rng = Random(seed)
        self.chance = RandomChance(Random(f"chance {seed}"))
        self.state, self.events, self.now = State(), [], START
        seconds = turn_seconds or (None if mode in ("solo", "practice") else 30)
        match = {name: rules.pop(name) for name in MATCH if name in rules}
        settings = Settings(mode, Rules(**rules), "casual", "normal", seconds, **match)
        self.do(CreateGame(settings, dealer), after=0)
        for seat in MODES[mode].seats if seated is None else seated:
            self.do(TakeSeat(seat, PLAYER_IDS[seat]))

    def do(self, command, *, after=100):
        """Give `command`, `after` milliseconds from now, and return its events."""
        at = self.now + after
        events, self.state = decide(self.state, command, at=at, chance=self.chance)
        self.events += events
        self.now = max(at, self.state.at)
        return events

    def stack(self, **hands):
        """Rewrite the deal just made. Hands may be short, as long as they are equal."""
        dealt = self.events[-1]
        assert dealt.type == "hand_dealt"
        cards = {seat: tuple(hand(cards)) for seat, cards in hands.items()}
        self.events[-1] = dealt._replace(data=replace(dealt.data, hands=cards))
        self.state = replay(self.events)
        return self

    def bid(self, *bids):
        """Make these bids in turn, and return the events of the last."""
        for bid in bids:
            bid = bid if isinstance(bid, Bid) else Bid(bid)
            events = self.do(MakeBid(self.state.to_move, bid, by=self.mover()))
        return events

    def play(self, cards):
        """Play these cards in turn, and return the events of the last."""
        for card in hand(cards):
            events = self.do(PlayCard(self.state.to_move, card, by=self.mover()))
        return events

    def move(self):
        """Some legal move from whoever is on turn."""
        return self.do(self.legal_move(self.mover()))

    def wait(self):
        """Let time pass until the server acts."""
        due = next_due(self.state)
        ends = due.what in ("idle", "no_partner")
        command = Abandon(due.what) if ends else self.legal_move(due.what)
        return self.do(command, after=max(0, due.at - self.now))

    def meddle(self):
        """One step of a table whose people also look, cut, doze off, come back and leave."""
        seat = self.rng.choice(list(self.state.present))
        roll = self.rng.random()
        if self.state.paused or roll < 0.02:
            return self.do(Resume(seat))
        if roll < 0.06:
            return self.do(Look(seat))
        if roll < 0.08 and seat not in self.state.cuts:
            return self.do(Cut(seat, f"{self.rng.getrandbits(24):x}"))
        if roll < 0.09:
            return self.do(ChangePace(self.rng.choice(["normal", "fast", "instant"])))
        if roll < 0.093 and len(self.state.present) > 1:
            return self.do(Leave(seat))
        if roll < 0.45 and self.state.settings.turn_seconds:
            return self.wait()
        return self.move()

    def until(self, done, step=move):
        while not done(self.state):
            step(self)
        return self

    def finish(self, step=move):
        return self.until(lambda state: state.over, step)

    def legal_move(self, by):
        state, seat = self.state, self.state.to_move
        if state.hand.phase == "playing":
            return PlayCard(seat, self.rng.choice(seat_view(state, seat).legal_cards), by=by)
        if state.hand.phase == "passing":
            cards = self.rng.sample(state.hand.cards[seat], state.hand.passes_due[0].size)
            return PassCards(seat, tuple(cards), by=by)
        may_go_blind = not why_no_blind_nil(state, seat) and by in ("player", "bot")
        if may_go_blind and self.rng.random() < 0.02:
            return MakeBid(seat, BLIND_NIL, by=by)
        # Modest bids are mostly made even by random play, so that the game comes to an end.
        tricks = sure_tricks(state.rules.deck, state.hand.cards[seat])
        nearest = min(legal_bids(state, seat), key=lambda legal: abs(legal - min(tricks, 4)))
        return MakeBid(seat, Bid(nearest), by=by)

    def view(self, seat="south", order="suit"):
        return table_view(self.state, seat, PLAYERS, order)

    def record(self):
        names = {seat: NAMES[seat] for seat in self.state.people}
        return build_record(GAME_ID, names, chained(GAME_ID, self.events))

    def mover(self):
        return "player" if self.state.to_move in self.state.present else "bot"

"""The events of one command as they are written, with the steps that commands share."""

from typing import Any

from games.engine.deal import Chance, commitment, deal
from games.engine.events import Event
from games.engine.evolve import evolve
from games.engine.rules import MAX_HANDS
from games.engine.scoring import game_winner, score_team
from games.engine.seats import SEATS, TEAMS, Seat, clockwise_from, left_of
from games.engine.state import Hand, State


class Draft:
    """Collects events, and keeps `state` up to date with them."""

    def __init__(self, state: State, at: int, chance: Chance) -> None:
        self.state = state
        self.at = at
        self.chance = chance
        self.events: list[Event] = []

    @property
    def hand(self) -> Hand:
        assert self.state.hand is not None
        return self.state.hand

    def add(self, type: str, **data: Any) -> None:
        event = Event(self.state.version + 1, type, self.at, data)
        self.events.append(event)
        self.state = evolve(self.state, event)

    def add_secret(self, type: str, **data: Any) -> None:
        self.add(type, **data, salt=self.chance.salt())

    def deal(self) -> None:
        state, next_seed = self.state, self.chance.seed()
        cut, dealer = ",".join(state.cuts.values()), state.next_dealer
        self.add_secret(
            "hand_dealt",
            hand_number=state.hand_number + 1,
            dealer=dealer,
            cut=cut,
            next_commitment=commitment(next_seed),
            hands=deal(state.rules.deck, seed=state.next_seed, cut=cut, dealer=dealer),
            next_seed=next_seed,
        )
        if not state.rules.blind_nil:
            for seat in clockwise_from(left_of(dealer)):
                self.turn_up(seat)

    def turn_up(self, seat: Seat) -> None:
        if seat not in self.hand.seen:
            self.add_secret("hand_seen", seat=seat, cards=list(self.hand.cards[seat]))

    def finish_hand(self) -> None:
        self._score_hand()
        winner = game_winner(self.state.scores, self.state.rules.target_score)
        if winner:
            self.add("game_finished", winner=winner, reason="target_reached")
        elif self.hand.number >= MAX_HANDS:
            self.abandon("hand_limit")
        else:
            self.deal()

    def abandon(self, reason: str) -> None:
        self.add("game_abandoned", winner=None, reason=reason)

    def _score_hand(self) -> None:
        hand, scores, bags = self.hand, self.state.scores, self.state.bags
        teams = {
            team: score_team(
                self.state.rules,
                [hand.bids[seat] for seat in seats],
                [hand.tricks_won[seat] for seat in seats],
                score=scores[team],
                bags=bags[team],
            )._asdict()
            for team, seats in TEAMS.items()
        }
        self.add(
            "hand_scored",
            hand_number=hand.number,
            dealt_seq=hand.dealt_seq,
            bids={seat: hand.bids[seat]._asdict() for seat in SEATS},
            tricks_won=dict(hand.tricks_won),
            teams=teams,
            seed=hand.seed,
        )

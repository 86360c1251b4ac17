"""The events of one command as they are written, with the steps that commands share."""

from games.engine import facts
from games.engine.bidding import is_dealt_face_down
from games.engine.deal import Chance, commitment, deal
from games.engine.events import Event
from games.engine.evolve import evolve
from games.engine.scoring import ending, leader, score_team
from games.engine.seats import SEATS, TEAMS, Seat, clockwise_from, left_of, partner_of, team_of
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
        return self.state.dealt

    def add(self, fact: facts.Fact) -> None:
        event = Event(self.state.version + 1, self.at, fact)
        self.events.append(event)
        self.state = evolve(self.state, event)

    def deal(self) -> None:
        for seat, reservation in self.state.reserved.items():
            self.add(facts.SeatTaken(seat, reservation.player))
        state, next_seed = self.state, self.chance.seed()
        cut, dealer = ",".join(state.cuts.values()), state.next_dealer
        settings = state.settings
        chosen = (
            settings.deals[state.hand_number] if state.hand_number < len(settings.deals) else {}
        )
        seed = f"{settings.dice}:{state.hands_dealt + 1}" if settings.dice else state.next_seed
        hands = deal(state.rules.deck, seed=seed, cut=cut, dealer=dealer, chosen=chosen)
        self.add(
            facts.HandDealt(
                hand_number=state.hand_number + 1,
                dealer=dealer,
                cut=cut,
                next_commitment=commitment(next_seed),
                hands={seat: tuple(cards) for seat, cards in hands.items()},
                next_seed=next_seed,
                salt=self.chance.salt(),
                chosen=bool(settings.dice) or any(chosen.values()),
            )
        )
        for seat in clockwise_from(left_of(dealer)):
            if not is_dealt_face_down(state, seat):
                self.turn_up(seat)

    def turn_up(self, seat: Seat) -> None:
        if seat not in self.hand.seen:
            self.add(facts.HandSeen(seat, self.hand.cards[seat], self.chance.salt()))

    def finish_hand(self) -> None:
        self._score_hand()
        if self.state.terms.one_hand:
            self.add(facts.GameFinished(leader(self.state.scores), "max_hands"))
        elif over := ending(self.state.rules, self.state.scores, self.state.hands_dealt):
            self.add(facts.GameFinished(*over))
        elif self.hand.number >= self.state.policy.most_hands:
            self.abandon("hand_limit")
        else:
            self.deal()

    def abandon(self, reason: facts.AbandonReason) -> None:
        self.add(facts.GameAbandoned(None, reason))

    def forfeit(self, seat: Seat, reason: facts.ForfeitReason) -> None:
        """A seat forfeits once, and only in a game that logs forfeits."""
        if self.state.settings.forfeit_after and seat not in self.state.forfeits:
            self.add(facts.SeatForfeited(seat, reason))

    def finish_if_team_is_gone(self, seat: Seat) -> None:
        """`seat` has just forfeited or left. If its partner is gone too, the others win."""
        state, partner = self.state, partner_of(seat)
        if partner in state.forfeits or (
            state.settings.fixed_pairs and partner not in state.present
        ):
            self.add(facts.GameFinished(team_of(left_of(seat)), "forfeit"))

    def finish_if_conceded(self, seat: Seat) -> None:
        """If everyone who is left of this seat's team has offered the game, the others win."""
        staying = self.state.present.keys() & TEAMS[team_of(seat)]
        if staying and staying.issubset(self.state.conceding) and not self.state.over:
            self.add(facts.GameFinished(team_of(left_of(seat)), "conceded"))

    def _score_hand(self) -> None:
        hand, scores, bags = self.hand, self.state.scores, self.state.bags
        teams = {
            team: score_team(
                self.state.rules,
                [hand.bids[seat] for seat in seats],
                [hand.tricks_won[seat] for seat in seats],
                score=scores[team],
                bags=bags[team],
            )
            for team, seats in TEAMS.items()
        }
        bids = {seat: hand.bids[seat] for seat in SEATS}
        tricks = dict(hand.tricks_won)
        self.add(facts.HandScored(hand.number, hand.dealt_seq, bids, tricks, teams, hand.seed))

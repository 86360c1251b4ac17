"""Everything that is true of a game at one version. It holds secrets: show only its views."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from games.engine.cards import Card
from games.engine.events import Json
from games.engine.rules import Bid, Play, Rules
from games.engine.seats import SEATS, TEAMS, Seat, Team

Mode = Literal["solo", "duo"]
BotLevel = Literal["casual", "expert"]
Pace = Literal["normal", "fast", "instant"]
Status = Literal["waiting", "active", "finished", "abandoned"]
Phase = Literal["bidding", "playing"]
By = Literal["player", "bot", "timeout", "away"]

#: The seats that people fill before the first deal. Bots have the others.
SEATINGS: dict[Mode, tuple[Seat, ...]] = {"solo": ("south",), "duo": ("south", "north")}
TURN_SECONDS = range(1, 86_401)


@dataclass(frozen=True)
class Settings:
    mode: Mode = "solo"
    rules: Rules = field(default_factory=Rules)
    bot_level: BotLevel = "expert"
    pace: Pace = "normal"
    turn_seconds: int | None = None

    @classmethod
    def from_json(cls, data: Json) -> "Settings":
        rules = Rules(**data["rules"])
        return cls(data["mode"], rules, data["bot_level"], data["pace"], data["turn_seconds"])


@dataclass(frozen=True)
class Person:
    player: str
    away: bool = False
    timeouts: int = 0  # in a row
    left_seq: int | None = None


@dataclass(frozen=True)
class Hand:
    number: int
    dealer: Seat
    dealt_seq: int
    seed: str = field(repr=False)  # no secret is in a repr, which an error may quote
    cards: Mapping[Seat, tuple[Card, ...]] = field(repr=False)  # still held
    to_move: Seat
    seen: tuple[Seat, ...] = ()
    bids: Mapping[Seat, Bid] = field(default_factory=dict)
    played: tuple[Play, ...] = ()  # to the tricks that are complete
    trick: tuple[Play, ...] = ()
    tricks_won: Mapping[Seat, int] = field(default_factory=lambda: dict.fromkeys(SEATS, 0))
    spades_broken: bool = False

    @property
    def phase(self) -> Phase:
        return "playing" if len(self.bids) == len(SEATS) else "bidding"


@dataclass(frozen=True)
class State:
    """`State()` is the game before its first event."""

    settings: Settings = field(default_factory=Settings)
    version: int = 0
    at: int = 0  # of the last event
    created_at: int = 0
    status: Status = "waiting"
    winner: Team | None = None
    paused: bool = False
    people: Mapping[Seat, Person] = field(default_factory=dict)
    next_dealer: Seat = "south"
    next_seed: str = field(default="", repr=False)
    cuts: Mapping[Seat, str] = field(default_factory=dict)  # of the next deal, in log order
    hand: Hand | None = None
    turn_number: int = 1
    turn_started_at: int = 0
    person_moved_at: int = 0
    pace_changes: int = 0  # since the deal
    last_trick: Json | None = None
    scoresheet: tuple[Json, ...] = ()

    @property
    def rules(self) -> Rules:
        return self.settings.rules

    @property
    def over(self) -> bool:
        return self.status in ("finished", "abandoned")

    @property
    def hand_number(self) -> int:
        return self.hand.number if self.hand else 0

    @property
    def to_move(self) -> Seat | None:
        return self.hand.to_move if self.hand and self.status == "active" else None

    @property
    def scores(self) -> dict[Team, int]:
        return self._totals("score")

    @property
    def bags(self) -> dict[Team, int]:
        return self._totals("bags")

    @property
    def present(self) -> dict[Seat, Person]:
        """The people who have not left, away or not."""
        return {seat: person for seat, person in self.people.items() if person.left_seq is None}

    def seat_of(self, player: str, seq: int | None = None) -> Seat | None:
        """The seat that `player` holds, or had not yet left when event `seq` happened."""
        for seat, person in self.people.items():
            if person.player == player:
                stayed = person.left_seq is None or (seq is not None and seq < person.left_seq)
                return seat if stayed else None
        return None

    def stand_in(self, seat: Seat) -> By:
        """How a move that the server makes for `seat` is marked."""
        person = self.present.get(seat)
        if person is None:
            return "bot"
        return "away" if person.away else "timeout"

    def _totals(self, figure: str) -> dict[Team, int]:
        if not self.scoresheet:
            return dict.fromkeys(TEAMS, 0)
        return {team: self.scoresheet[-1]["teams"][team][figure] for team in TEAMS}

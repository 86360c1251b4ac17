"""Everything that is true of a game at one version. It holds secrets: show only its views."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from games.engine.cards import Card
from games.engine.events import Json
from games.engine.facts import By, ForfeitReason
from games.engine.passing import Pass, PassDue
from games.engine.policy import POLICIES, Policy
from games.engine.rules import Bid, Play, Rules
from games.engine.seats import SEATS, TEAMS, Seat, Team
from games.engine.settings import Settings, Terms

Status = Literal["waiting", "active", "finished", "abandoned"]
Phase = Literal["bidding", "passing", "playing"]


@dataclass(frozen=True)
class Sitter:
    """One person's spell in one seat: the events with `from_seq <= seq < until_seq`."""

    seat: Seat
    player: str
    from_seq: int
    until_seq: int | None = None
    ready: bool = False
    has_moved: bool = False  # by themselves
    away: bool = False
    timeouts: int = 0  # in a row
    moves_missed: int = 0  # in all: timeouts, and moves made while away
    away_seq: int = 0  # when they last went away
    gave_up_seq: int = 0  # for a log that holds no forfeits: see `forfeits`
    left_at: int | None = None

    def sat_at(self, seq: int) -> bool:
        return self.from_seq <= seq and (self.until_seq is None or seq < self.until_seq)


class Reservation(NamedTuple):
    player: str
    seq: int


@dataclass(frozen=True)
class Hand:
    number: int
    dealer: Seat
    dealt_seq: int
    seed: str = field(repr=False)  # no secret is in a repr, which an error may quote
    cards: Mapping[Seat, tuple[Card, ...]] = field(repr=False)  # still held
    to_move: Seat
    phase: Phase = "bidding"
    seen: tuple[Seat, ...] = ()
    bids: Mapping[Seat, Bid] = field(default_factory=dict)
    passes: tuple[Pass, ...] = field(default=(), repr=False)
    passes_due: tuple[PassDue, ...] = ()  # still to come
    played: tuple[Play, ...] = ()  # to the tricks that are complete
    trick: tuple[Play, ...] = ()
    tricks_won: Mapping[Seat, int] = field(default_factory=lambda: dict.fromkeys(SEATS, 0))
    spades_broken: bool = False


class PlayedHand(NamedTuple):
    """What everyone saw of a hand that is over. It is in every snapshot, so it is kept short."""

    dealer: Seat
    bids: tuple[Bid, ...]  # in the order that they were made
    cards: str  # likewise, with spaces between


@dataclass(frozen=True)
class State:
    """`State()` is the game before its first event."""

    settings: Settings = field(default_factory=Settings)
    version: int = 0
    at: int = 0  # of the last event
    created_at: int = 0
    status: Status = "waiting"
    winner: Team | None = None
    end_reason: str | None = None
    paused: bool = False
    sitters: tuple[Sitter, ...] = ()  # in the order that they sat down
    reserved: Mapping[Seat, Reservation] = field(default_factory=dict)
    locked: bool = False  # by the host, against newcomers
    forfeits: Mapping[Seat, ForfeitReason] = field(default_factory=dict)  # in log order
    phrases: Mapping[str, int] = field(default_factory=dict)  # by player, since the deal
    conceding: tuple[Seat, ...] = ()  # since the deal
    next_dealer: Seat = "south"
    next_seed: str = field(default="", repr=False)
    cuts: Mapping[Seat, str] = field(default_factory=dict)  # of the next deal, in log order
    hand: Hand | None = None
    last_hand: PlayedHand | None = None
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
    def terms(self) -> Terms:
        return self.settings.terms

    @property
    def policy(self) -> Policy:
        return POLICIES[self.settings.policy_version]

    @property
    def dealt(self) -> Hand:
        """`hand`, for code that runs only after the first deal."""
        if self.hand is None:
            raise ValueError("No hand has been dealt.")
        return self.hand

    @property
    def phase(self) -> Phase | None:
        return self.hand.phase if self.hand and not self.over else None

    @property
    def hand_number(self) -> int:
        return self.hand.number if self.hand else 0

    @property
    def hands_dealt(self) -> int:
        """With those that a staged game takes as played before it."""
        opening = self.settings.opening
        return self.hand_number + (opening.hands_before if opening else 0)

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
    def people(self) -> dict[Seat, Sitter]:
        """Each seat's latest sitter, who may have left."""
        return {sitter.seat: sitter for sitter in self.sitters}

    @property
    def present(self) -> dict[Seat, Sitter]:
        """The people who have not left, away or not."""
        return {sitter.seat: sitter for sitter in self.sitters if sitter.until_seq is None}

    @property
    def host(self) -> str | None:
        """Whoever has sat longest; once everyone has left, the last to go."""
        if not (self.settings.hosted and self.sitters):
            return None
        return max(self.sitters, key=lambda sitter: sitter.until_seq or self.version + 1).player

    @property
    def holders(self) -> dict[Seat, str]:
        """Each seat's player, or the one for whom it is reserved."""
        seated = {seat: sitter.player for seat, sitter in self.present.items()}
        return seated | {seat: each.player for seat, each in self.reserved.items()}

    def reservation_of(self, player: str) -> Seat | None:
        held = (seat for seat, each in self.reserved.items() if each.player == player)
        return None if self.over else next(held, None)

    def has_sat(self, player: str) -> bool:
        return any(sitter.player == player for sitter in self.sitters)

    def seat_of(self, player: str, seq: int | None = None) -> Seat | None:
        """The seat that `player` holds, or held when event `seq` happened."""
        for sitter in self.sitters:
            if sitter.player == player and sitter.sat_at(seq or self.version):
                return sitter.seat
        return None

    def stand_in(self, seat: Seat) -> By:
        """How a move that the server makes for `seat` is marked."""
        sitter = self.present.get(seat)
        if sitter is None:
            return "bot"
        return "away" if sitter.away else "timeout"

    def _totals(self, figure: str) -> dict[Team, int]:
        if not self.scoresheet:
            opening = self.settings.opening
            start = opening and (opening.scores if figure == "score" else opening.bags)
            return {team: start[team] if start else 0 for team in TEAMS}
        return {team: self.scoresheet[-1]["teams"][team][figure] for team in TEAMS}

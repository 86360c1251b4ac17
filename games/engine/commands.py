"""What can be asked of a game, and how it says no."""

from dataclasses import dataclass, field
from typing import Any

from games.engine.cards import Card
from games.engine.facts import AbandonReason, By, Phrase
from games.engine.rules import Bid
from games.engine.seats import Seat
from games.engine.settings import Pace, Settings


class Refusal(Exception):
    """A command that the game does not allow now. The text never depends on a hidden card."""

    def __init__(self, code: str, detail: str, reason: str = "", **params: Any) -> None:
        super().__init__(detail)
        self.code, self.detail, self.reason, self.params = code, detail, reason, params


@dataclass(frozen=True)
class CreateGame:
    settings: Settings
    first_dealer: Seat
    seed: str = field(default="", repr=False)  # of the first deal, if that is already settled


@dataclass(frozen=True)
class TakeSeat:
    """Seat a person while waiting, or move them. It starts once the mode's seats are full."""

    seat: Seat
    player: str


@dataclass(frozen=True)
class ReserveSeat:
    """Keep a bot's seat for a person, who takes it at the next deal."""

    seat: Seat
    player: str


@dataclass(frozen=True)
class FreeSeat:
    """Give up a seat at a `table` that is waiting, or a reservation."""

    seat: Seat


@dataclass(frozen=True)
class Start:
    """Deal with bots in the empty seats: at a `table`, or in all four if the mode allows."""


@dataclass(frozen=True)
class Ready:
    """At an arranged table, which is dealt to once all its people are ready."""

    seat: Seat


@dataclass(frozen=True)
class ChangeLock:
    """Shut a table with a code to newcomers, or open it again."""

    locked: bool


@dataclass(frozen=True)
class Say:
    seat: Seat
    phrase: Phrase


@dataclass(frozen=True)
class Look:
    seat: Seat
    hand_number: int | None = None


@dataclass(frozen=True)
class MakeBid:
    seat: Seat
    bid: Bid
    turn: int | None = None
    by: By = "player"


@dataclass(frozen=True)
class PassCards:
    seat: Seat
    cards: tuple[Card, ...]
    turn: int | None = None
    by: By = "player"


@dataclass(frozen=True)
class PlayCard:
    seat: Seat
    card: Card
    turn: int | None = None
    by: By = "player"


@dataclass(frozen=True)
class Claim:
    """Take every trick that is left, which must be certain."""

    seat: Seat
    turn: int | None = None


@dataclass(frozen=True)
class Concede:
    """Offer the game to the other team."""

    seat: Seat
    hand_number: int | None = None


@dataclass(frozen=True)
class Cut:
    seat: Seat
    text: str
    hand_number: int | None = None


@dataclass(frozen=True)
class ChangePace:
    pace: Pace


@dataclass(frozen=True)
class Resume:
    seat: Seat


@dataclass(frozen=True)
class Leave:
    seat: Seat


@dataclass(frozen=True)
class RestartClock:
    """Give the person on turn a whole clock again, after the server's own trouble."""


@dataclass(frozen=True)
class Abandon:
    reason: AbandonReason


Move = MakeBid | PassCards | PlayCard
_Seating = TakeSeat | ReserveSeat | FreeSeat | Start | Ready | ChangeLock | Resume | Leave
_FromASeat = Look | Move | Claim | Concede | Cut | Say
Command = CreateGame | _Seating | _FromASeat | ChangePace | RestartClock | Abandon

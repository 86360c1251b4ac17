"""What is chosen when a table is opened."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from games.engine.rules import Rules
from games.engine.seats import SEATS, Seat, Team

#: What anyone can open. A `duplicate` game is one board of a tournament, which opens it.
OpenMode = Literal["solo", "duo", "table"]
Mode = Literal[OpenMode, "duplicate"]
Pace = Literal["normal", "fast", "instant"]
TurnSeconds = Annotated[int, Meta(ge=1, le=86_400)]

#: Solo and Duo are presets of a table: people take these seats, in this order, and it starts
#: when they have. At a `table` people take any seats, and bots get those left at the start.
SEATINGS: dict[Mode, tuple[Seat, ...]] = {
    "solo": ("south",),
    "duo": ("south", "north"),
    "table": SEATS,
    "duplicate": ("south",),
}


@dataclass(frozen=True)
class Settings:
    mode: Mode = "solo"
    rules: Rules = field(default_factory=Rules)
    bot_level: str = "expert"
    pace: Pace = "normal"
    turn_seconds: TurnSeconds | None = None
    hints: bool = True
    queued: bool = False  # matched by the queue, so it has no host
    rated: bool = False
    pairs: tuple[Team, ...] = ()  # of a rated game: the teams whose partners queued together
    #: Of a rated game: this many moves made for a player are a forfeit. See `forfeits` for 0.
    forfeit_after: int = 0
    covered: tuple[Seat, ...] = ()  # of a rated game: those whom a partner's forfeit cannot cost

"""What is chosen when a table is opened."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from games.engine.rules import Rules
from games.engine.seats import Seat

Mode = Literal["solo", "duo"]
Pace = Literal["normal", "fast", "instant"]
TurnSeconds = Annotated[int, Meta(ge=1, le=86_400)]

#: A mode is a preset of one table: the seats that people take, in this order, before the first
#: deal. Bots have the others.
SEATINGS: dict[Mode, tuple[Seat, ...]] = {"solo": ("south",), "duo": ("south", "north")}


@dataclass(frozen=True)
class Settings:
    mode: Mode = "solo"
    rules: Rules = field(default_factory=Rules)
    bot_level: str = "expert"
    pace: Pace = "normal"
    turn_seconds: TurnSeconds | None = None

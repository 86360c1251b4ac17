"""What is chosen when a table is opened."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from games.engine.policy import POLICY_VERSION
from games.engine.rules import Rules
from games.engine.seats import SEATS, Seat, Team
from games.engine.staging import ChosenDeal, Opening

#: What anyone can open. A game of any other mode is opened by a feature.
OpenMode = Literal["solo", "duo", "table"]
Mode = Literal[OpenMode, "duplicate", "practice"]
Pace = Literal["normal", "fast", "instant"]
LONGEST_TURN = 7 * 86_400
TurnSeconds = Annotated[int, Meta(ge=1, le=LONGEST_TURN)]
InviteSeconds = Annotated[int, Meta(ge=1, le=7 * 86_400)]
ReadySeconds = Annotated[int, Meta(ge=10, le=14 * 86_400)]


class Terms(NamedTuple):
    """All that a mode means. The engine reads these, and never a mode's name."""

    #: People take these, in this order, and the game starts once they have.
    seats: tuple[Seat, ...]
    #: Instead people take any of them, bots get those left at the start, and others may drop in.
    open_seating: bool = False
    needs_clock: bool = False
    may_cut: bool = True
    #: It ends after its first hand, even at level scores.
    one_hand: bool = False
    #: It may be started with nobody at it.
    bots_alone: bool = False
    #: Others play this deal too. So it has no hints, clock, rematch or figures, its bots answer
    #: the same moves in the same way, and whoever dealt it may stop it.
    shared_deal: bool = False
    #: Its cards and its start may be chosen. So it counts in no figures, and may be replaced.
    staged: bool = False


#: Stored games name their mode, so an entry is never renamed, changed or removed.
MODES: dict[Mode, Terms] = {
    "solo": Terms(("south",)),
    "duo": Terms(("south", "north"), needs_clock=True),
    "table": Terms(SEATS, open_seating=True),
    "duplicate": Terms(("south",), may_cut=False, one_hand=True, bots_alone=True, shared_deal=True),
    "practice": Terms(("south",), staged=True),
}


@dataclass(frozen=True)
class Settings:
    mode: Mode = "solo"
    rules: Rules = field(default_factory=Rules)
    bot_level: str = "expert"
    pace: Pace = "normal"
    turn_seconds: TurnSeconds | None = None
    invite_seconds: InviteSeconds | None = None  # None for the server's default
    hints: bool = True
    queued: bool = False  # matched by the queue
    arranged: bool = False  # its people were given their seats, and keep them
    ready_seconds: ReadySeconds | None = None  # of an arranged game: it waits for all to be ready
    #: Of an arranged game between two pairs: one loses once both its people have left.
    fixed_pairs: bool = False
    rated: bool = False
    pairs: tuple[Team, ...] = ()  # of a rated game: the teams whose partners queued together
    #: Of a rated game: this many moves made for a player are a forfeit. See `forfeits` for 0.
    forfeit_after: int = 0
    covered: tuple[Seat, ...] = ()  # of a rated game: those whom a partner's forfeit cannot cost
    policy_version: int = POLICY_VERSION
    partner_level: str | None = None  # for a bot whose partner is a person; None for `bot_level`
    # Of a staged game.
    opening: Opening | None = None
    deals: tuple[ChosenDeal, ...] = field(default=(), repr=False)  # of its first hands
    #: Whatever else is left to chance follows from this, if it has one.
    dice: str = field(default="", repr=False)

    @property
    def terms(self) -> Terms:
        terms, opening = MODES[self.mode], self.opening
        if opening is None:
            return terms
        return terms._replace(seats=(opening.seat,), one_hand=opening.retry_of is not None)

    @property
    def hosted(self) -> bool:
        """Whether one of its players opened it."""
        return not (self.queued or self.arranged)

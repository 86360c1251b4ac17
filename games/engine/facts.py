"""What each type of event holds. Its form check, its redaction and its schema all come from here.

Stored events are hashed, so a released field is never renamed, retyped or removed. A new field
needs a default, which is left out of the stored form.
"""

import re
from dataclasses import fields
from typing import Annotated, ClassVar, Literal

from msgspec import Struct

from games.engine.codec import decode_rules
from games.engine.forms import (
    OPEN_LIST,
    CardName,
    Cards,
    CutText,
    Hex256,
    LevelName,
    PlayerId,
    Private,
    Public,
    Salt,
    StoredRules,
    Tricks,
    described,
    named,
    some_of,
)
from games.engine.rules import Bid
from games.engine.scoring import FinishReason, TeamScore
from games.engine.seats import Seat, Team
from games.engine.settings import InviteSeconds, Mode, Pace, ReadySeconds, Settings, TurnSeconds
from games.engine.staging import ChosenDeal, Opening

By = Literal["player", "bot", "timeout", "away", "claim"]
#: Why a tournament stops one of its boards.
BoardStopped = Literal["tournament_closed", "tournament_cancelled", "removed_from_club"]
AbandonReason = Literal[
    "everyone_left",
    "no_partner",
    "idle",
    "hand_limit",
    "ended_by_admin",
    "no_show",
    "replaced",
    BoardStopped,
]
ForfeitReason = Literal["left", "missed_moves", "idle", "timed_out", "never_came"]
Phrase = Literal["hello", "good_luck", "well_played", "thanks", "sorry", "oops"]

_SETTINGS = [field.name for field in fields(Settings)]

#: Each definition below, by its event's type.
FACTS: dict[str, type["Fact"]] = {}


class Fact(Struct, frozen=True, omit_defaults=True):
    """An event's `data`. The class `CardPlayed` defines the type `card_played`."""

    type: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.type = re.sub("(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        FACTS[cls.type] = cls

    @property
    def insiders(self) -> tuple[Seat, ...]:
        """The seats that see the `Private` fields."""
        return ()


class GameCreated(Fact, frozen=True):
    mode: Public[Mode]
    rules: Public[StoredRules]
    rules_version: Public[int]
    bot_level: Public[LevelName]
    pace: Public[Pace]
    turn_seconds: Public[TurnSeconds | None]
    first_dealer: Public[Seat]
    commitment: Public[Annotated[Hex256, described("The SHA-256 of the first hand's seed.")]]
    seed: Hex256
    salt: Salt
    hints: Public[Annotated[bool, described("Left out if true.")]] = True
    queued: Public[Annotated[bool, described("Matched by the queue. Left out if false.")]] = False
    arranged: Public[Annotated[bool, described("Left out if false.")]] = False
    ready_seconds: Public[
        Annotated[ReadySeconds | None, described("If arranged, how long it waits for its people.")]
    ] = None
    rated: Public[Annotated[bool, described("Left out if false.")]] = False
    pairs: Public[
        Annotated[tuple[Team, ...], described("If rated, any teams that queued together.")]
    ] = ()
    forfeit_after: Public[
        Annotated[int, described("If rated, how many moves made for a player are a forfeit.")]
    ] = 0
    covered: Public[
        Annotated[tuple[Seat, ...], described("If rated, whom a partner's forfeit cannot cost.")]
    ] = ()
    policy_version: Public[Annotated[int, described("Left out if 1.")]] = 1
    invite_seconds: Public[
        Annotated[InviteSeconds | None, described("If chosen, how long its invites last.")]
    ] = None
    fixed_pairs: Public[
        Annotated[bool, described("A pair loses once both have left. Left out if false.")]
    ] = False
    partner_level: Public[
        Annotated[LevelName | None, described("If chosen, for a bot whose partner is a person.")]
    ] = None
    opening: Public[Annotated[Opening | None, described("Of a practice game.")]] = None
    deals: Annotated[
        tuple[Annotated[ChosenDeal, some_of("ChosenDeal")], ...],
        described("The cards that were chosen for a practice game's first hands."),
    ] = ()
    dice: Annotated[str, described("The SHA-256 of a practice game's `seed`, if it has one.")] = ""

    @property
    def settings(self) -> Settings:
        rules = decode_rules(self.rules_version, self.rules)
        chosen = {name: getattr(self, name) for name in _SETTINGS if name != "rules"}
        return Settings(rules=rules, **chosen)


class SeatTaken(Fact, frozen=True):
    seat: Public[Seat]
    player: Public[PlayerId]


class SeatReserved(Fact, frozen=True):
    seat: Public[Seat]
    player: Public[PlayerId]


class SeatFreed(Fact, frozen=True):
    seat: Public[Seat]


class SeatReady(Fact, frozen=True):
    seat: Public[Seat]


class GameStarted(Fact, frozen=True):
    pass


class Said(Fact, frozen=True):
    seat: Public[Seat]
    phrase: Public[Phrase]


class SeatAway(Fact, frozen=True):
    seat: Public[Seat]


class SeatBack(Fact, frozen=True):
    seat: Public[Seat]


class SeatLeft(Fact, frozen=True):
    seat: Public[Seat]


class SeatForfeited(Fact, frozen=True):
    seat: Public[Seat]
    reason: Public[Annotated[ForfeitReason, OPEN_LIST]]


class LockChanged(Fact, frozen=True):
    locked: Public[bool]


class DeckCut(Fact, frozen=True):
    seat: Public[Seat]
    text: Public[CutText]


class HandDealt(Fact, frozen=True):
    hand_number: Public[int]
    dealer: Public[Seat]
    cut: Public[str]
    next_commitment: Public[Annotated[Hex256, described("The SHA-256 of the next hand's seed.")]]
    hands: Annotated[dict[Seat, Cards], named("Hands")]
    next_seed: Hex256
    salt: Salt
    chosen: Public[
        Annotated[bool, described("The cards do not follow from the seed. Left out if false.")]
    ] = False


class HandSeen(Fact, frozen=True):
    seat: Public[Seat]
    cards: Private[Annotated[Cards, described("Only your own.")]]
    salt: Salt

    @property
    def insiders(self) -> tuple[Seat, ...]:
        return (self.seat,)


class BidMade(Fact, frozen=True):
    turn: Public[int]
    seat: Public[Seat]
    tricks: Public[Tricks]
    blind: Public[bool]
    by: Public[By]

    @property
    def bid(self) -> Bid:
        return Bid(self.tricks, self.blind)


class CardsPassed(Fact, frozen=True):
    turn: Public[int]
    seat: Public[Seat]
    to: Public[Seat]
    by: Public[By]
    cards: Private[Annotated[Cards, described("Only for the two partners.")]]
    salt: Salt

    @property
    def insiders(self) -> tuple[Seat, ...]:
        return self.seat, self.to


class CardPlayed(Fact, frozen=True):
    turn: Public[int]
    seat: Public[Seat]
    card: Public[CardName]
    by: Public[By]


class Claimed(Fact, frozen=True):
    turn: Public[int]
    seat: Public[Seat]


class ConcessionOffered(Fact, frozen=True):
    seat: Public[Seat]


class TrickWon(Fact, frozen=True):
    seat: Public[Seat]


class HandScored(Fact, frozen=True):
    hand_number: Public[int]
    dealt_seq: Public[Annotated[int, described("The `seq` of this hand's `hand_dealt`.")]]
    bids: Public[Annotated[dict[Seat, Bid], named("Bids")]]
    tricks_won: Public[Annotated[dict[Seat, int], named("TricksWon")]]
    teams: Public[Annotated[dict[Team, TeamScore], named("TeamScores")]]
    seed: Public[Hex256]


class ClockRestarted(Fact, frozen=True):
    turn: Public[int]
    seat: Public[Seat]


class PaceChanged(Fact, frozen=True):
    pace: Public[Pace]


class GameFinished(Fact, frozen=True):
    winner: Public[Annotated[Team | None, described("Null only if a board or a retry is tied.")]]
    reason: Public[Annotated[FinishReason, OPEN_LIST]]


class GameAbandoned(Fact, frozen=True):
    winner: Public[Annotated[Team | None, described("Always null.")]]
    reason: Public[Annotated[AbandonReason, OPEN_LIST]]


#: The facts of a numbered turn.
MoveMade = BidMade | CardsPassed | CardPlayed

"""What a view holds. The type checker holds `view.py` to it, and the schema is made from it."""

from typing import Annotated, TypedDict

from games.engine.events import Json
from games.engine.facts import ForfeitReason
from games.engine.forms import OPEN_LIST, CardName, LevelName, Time, described, named, of_kind
from games.engine.seats import Seat, Team
from games.engine.settings import Mode, Pace
from games.engine.state import Phase, Status

#: A player as the caller of `table_view` chose to show them.
Player = Annotated[Json, of_kind("player")]


#: The same, with what the operator has attached.
SeatedPlayer = Annotated[Json, of_kind("seated player")]


class Play(TypedDict):
    seat: Seat
    card: CardName


class Turn(TypedDict):
    number: Annotated[int, described("Send it back as `turn`, and a retry is safe.")]
    seat: Seat
    deadline: Annotated[Time | None, described("Null unless a person's clock runs.")]


class SeatState(TypedDict):
    player: SeatedPlayer | None
    ready: Annotated[bool | None, described("Null unless the table asks for it. A bot is ready.")]
    reserved_for: Annotated[Player | None, described("Who takes this seat at the next deal.")]
    bot: bool
    conceding: Annotated[bool, described("Its person has offered the game since the deal.")]
    away: bool
    left: bool
    card_count: int
    bid: Annotated[Json, of_kind("bid")] | None
    tricks_won: int


class Sitter(TypedDict):
    """One person's spell in one seat."""

    seat: Seat
    player: Player
    left: bool
    from_seq: Annotated[int, described("The event that seated them.")]
    until_seq: Annotated[int | None, described("The event in which they left.")]


class Forfeit(TypedDict):
    seat: Seat
    reason: Annotated[ForfeitReason, OPEN_LIST]


class LastTrick(TypedDict):
    hand_number: int
    cards: list[Play]
    winner: Seat


class TeamState(TypedDict):
    score: int
    bags: int
    contract: Annotated[int, described("The sum of the team's bids so far in this hand.")]
    contract_tricks: Annotated[int, described("Its tricks so far that count toward that.")]


class You(TypedDict):
    seat: Seat
    legal_bids: Annotated[list[int], described("Empty except on your turn to bid.")]
    pass_count: Annotated[int, described("The cards to pass: 0 except on your turn to pass.")]
    legal_cards: Annotated[list[CardName], described("Empty except on your turn to play.")]
    cards: Annotated[list[CardName] | None, described("Null while face down.")]
    can_bid_blind: bool
    can_cut: bool
    can_claim: Annotated[bool, described("You are on lead, and sure of every trick that is left.")]
    can_concede: bool
    sure_tricks: Annotated[int | None, described("While bidding with cards face up.")]
    moves_to_forfeit: Annotated[
        int | None, described("In a rated game, how many more moves made for you forfeit it.")
    ]


class Outline(TypedDict):
    """What a view and a row of a list of games both hold."""

    mode: Mode
    rated: bool
    status: Status
    rules: Annotated[Json, of_kind("every rule")]
    version: Annotated[int, described("The `seq` of the last event.")]
    turn: Turn | None
    teams: Annotated[dict[Team, TeamState], named("Teams")]
    winner: Team | None
    ended_at: Time | None
    sitters: Annotated[list[Sitter], described("All who have had a seat, in the order they sat.")]


class TableView(Outline):
    bot_level: LevelName
    partner_level: Annotated[LevelName, described("Of a bot whose partner is a person.")]
    pace: Pace
    turn_seconds: int | None
    invite_seconds: Annotated[int | None, described("Null if invites last the server's default.")]
    hints: bool
    forfeits: Annotated[list[Forfeit], described("Those of a rated game, in order.")]
    locked: Annotated[bool, described("The host has shut the table to newcomers.")]
    host: Annotated[Player | None, described("Null in a game that was matched or arranged.")]
    arranged: Annotated[bool, described("Its people were given their seats, as in a league.")]
    ready_by: Annotated[Time | None, described("While it waits for its people to be ready.")]
    end_reason: Annotated[str | None, described("The `reason` of the last event, once over.")]
    phase: Phase | None
    trumps: Annotated[list[CardName], described("Highest first.")]
    paused: bool
    hand_number: int
    dealer: Seat | None
    spades_broken: bool
    seats: Annotated[dict[Seat, SeatState], named("Seats")]
    trick: list[Play]
    last_trick: LastTrick | None
    scoresheet: list[Annotated[Json, of_kind("scoresheet row")]]
    you: Annotated[You | None, described("Null for a spectator.")]

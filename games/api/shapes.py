"""Games, as the schema describes them. `services.rendering` makes the values."""

from typing import Any, get_args

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
    UUIDField,
)

from clubs.api.shapes import Player
from common.api.fields import Shape
from games.api.derived import fields_of, rules_shape, shape_of
from games.bots.levels import LEVELS
from games.engine import facts, rules, seats, settings, state
from games.engine.cards import ALL_CARDS
from games.services.features import FEATURES


def one_of(words: Any, **options: Any) -> ChoiceField:
    return ChoiceField(get_args(words), **options)


def card(**options: Any) -> ChoiceField:
    return ChoiceField(ALL_CARDS, **options)


def cards(**options: Any) -> ListField:
    return ListField(child=card(), **options)


def by_seat(name: str, field: Any) -> type[Shape]:
    """An object with one `field()` for each seat."""
    return type(name, (Shape,), {seat: field() for seat in seats.SEATS})


def by_team(name: str, field: Any) -> type[Shape]:
    return type(name, (Shape,), {team: field() for team in seats.TEAMS})


Rules = rules_shape()
Bid = shape_of(rules.Bid)


class Play(Shape):
    seat = one_of(seats.Seat)
    card = card()


class Turn(Shape):
    number = IntegerField(help_text="Send it back as `turn`, and a retry is safe.")
    seat = one_of(seats.Seat)
    deadline = DateTimeField(allow_null=True, help_text="Null unless a person's clock runs.")


class SeatState(Shape):
    player = Player(allow_null=True)
    reserved_for = Player(allow_null=True, help_text="Who takes this seat at the next deal.")
    bot = BooleanField()
    away = BooleanField()
    left = BooleanField()
    card_count = IntegerField()
    bid = Bid(allow_null=True)
    tricks_won = IntegerField()


class Sitter(Shape):
    """One person's spell in one seat."""

    seat = one_of(seats.Seat)
    player = Player()
    left = BooleanField()
    from_seq = IntegerField(help_text="The event that seated them.")
    until_seq = IntegerField(allow_null=True, help_text="The event in which they left.")


Forfeit = type("Forfeit", (Shape,), fields_of(facts.SeatForfeited))


class LastTrick(Shape):
    hand_number = IntegerField()
    cards = Play(many=True)
    winner = one_of(seats.Seat)


class TeamState(Shape):
    score = IntegerField()
    bags = IntegerField()
    contract = IntegerField(help_text="The sum of the team's bids so far in this hand.")
    contract_tricks = IntegerField(help_text="Its tricks so far that count toward that.")


ScoresheetRow = type(
    "ScoresheetRow",
    (Shape,),
    {name: field for name, field in fields_of(facts.HandScored).items() if name != "seed"},
)


class You(Shape):
    seat = one_of(seats.Seat)
    legal_bids = ListField(child=IntegerField(), help_text="Empty except on your turn to bid.")
    pass_count = IntegerField(help_text="The cards to pass: 0 except on your turn to pass.")
    legal_cards = cards(help_text="Empty except on your turn to play.")
    cards = cards(allow_null=True, help_text="Null while face down.")
    can_bid_blind = BooleanField()
    can_cut = BooleanField()
    sure_tricks = IntegerField(allow_null=True, help_text="While bidding with cards face up.")
    moves_to_forfeit = IntegerField(
        allow_null=True, help_text="In a rated game, how many more moves made for you forfeit it."
    )


class _Game(Shape):
    id = UUIDField()
    mode = one_of(settings.Mode)
    club = UUIDField(allow_null=True)
    status = one_of(state.Status)
    rules = Rules()
    version = IntegerField(help_text="The `seq` of the last event.")
    turn = Turn(allow_null=True)
    teams = by_team("Teams", TeamState)()
    winner = one_of(seats.Team, allow_null=True)
    ended_at = DateTimeField(allow_null=True)
    sitters = Sitter(many=True, help_text="Everyone who has had a seat, in the order they sat.")


class GameSummary(_Game):
    created_at = DateTimeField()
    players = by_seat("Players", lambda: Player(allow_null=True))()
    your_seat = one_of(seats.Seat, allow_null=True, help_text="Null if you only watch, or left.")


class GameView(_Game):
    """The table as the caller may see it."""

    revision = IntegerField(help_text="Of two views of a game, the newer has the higher.")
    bot_level = ChoiceField(list(LEVELS))
    pace = one_of(settings.Pace)
    turn_seconds = IntegerField(allow_null=True)
    hints = BooleanField()
    rated = BooleanField()
    forfeits = Forfeit(many=True, help_text="Those of a rated game, in order.")
    locked = BooleanField(help_text="The host has shut the table to newcomers.")
    host = Player(allow_null=True, help_text="Null in a game from the queue.")
    end_reason = CharField(allow_null=True, help_text="The `reason` of the last event, once over.")
    phase = one_of(state.Phase, allow_null=True)
    trumps = cards(help_text="Highest first.")
    paused = BooleanField()
    log_hash = CharField(help_text="The hash of the last event.")
    hand_number = IntegerField()
    dealer = one_of(seats.Seat, allow_null=True)
    spades_broken = BooleanField()
    seats = by_seat("Seats", SeatState)()
    trick = Play(many=True)
    last_trick = LastTrick(allow_null=True)
    scoresheet = ScoresheetRow(many=True)
    you = You(allow_null=True, help_text="Null for a spectator.")

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for feature in FEATURES:
            fields |= feature.view_schema()
        return fields

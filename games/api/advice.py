"""Hints, and the review of a hand."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_serializer
from rest_framework.serializers import CharField, FloatField, IntegerField

from clubs.api.base import Route
from common import pools
from common.api.fields import Shape
from common.api.openapi import Json, operation
from games.api import shapes
from games.api.base import AT_THE_TABLE
from games.bots.advice.differences import Cause, Code, Risk
from games.bots.advice.tactics import Tactic
from games.engine.seats import Seat
from games.play import advice
from games.play.access import readable


class _Chosen(Shape):
    bid = shapes.Bid(allow_null=True)
    card = shapes.card(allow_null=True)
    cards = shapes.cards(allow_null=True, help_text="Null unless the move is a pass.")


@extend_schema_serializer(component_name="Move")
class BidOrCard(_Chosen):
    """A bid, a card or the cards of a pass. The others are null."""


def _chance(text: str = "", **options: Any) -> FloatField:
    return FloatField(min_value=0, max_value=1, help_text=text or None, **options)


NilChances = shapes.by_seat("NilChances", lambda: _chance(allow_null=True))


class WeighedMove(_Chosen):
    """A move, and how the hand went after it on guessed deals.

    With `bid`, `card` and `cards` all null, it is looking at face-down cards and then bidding.
    """

    expected_points = FloatField(help_text="What this hand adds to the team's lead.")
    contract_chance = _chance("That the team makes its contract.")
    nil_chances = NilChances(help_text="That each seat makes its nil. Null if it has bid none.")
    win_chance = _chance("That the team wins the game.")
    set_chance = _chance("That the opponents miss their contract.")
    expected_bags = FloatField(help_text="The team's, in this hand.")
    expected_opponent_bags = FloatField()


class Holding(Shape):
    trumps = IntegerField()
    top_trump = shapes.card(allow_null=True)
    aces = IntegerField(help_text="Outside the trumps.")
    kings = IntegerField(help_text="Outside the trumps.")


class Idea(Shape):
    """The fact at the table that a reason begins with. Null where unused."""

    code = CharField(help_text="A list that will grow.")
    seat = shapes.one_of(Seat, allow_null=True)
    suit = CharField(allow_null=True, help_text="Such as `clubs`.")
    card = shapes.card(allow_null=True)
    number = IntegerField(allow_null=True)


class AdviceParams(Shape):
    """With `reason_code` and the expert's move, all that the reason says. Null where unused."""

    tactic = shapes.one_of(Tactic)
    idea = Idea(allow_null=True)
    other = BidOrCard(allow_null=True, help_text="The move that it is compared with.")
    value = FloatField(allow_null=True, help_text="The deciding figure after the expert's move.")
    other_value = FloatField(allow_null=True, help_text="The same figure after `other`.")
    gain = FloatField(allow_null=True, help_text="In expected points, over `other`.")
    seat = shapes.one_of(Seat, allow_null=True, help_text="Whose nil decides.")
    risk = shapes.one_of(Risk, allow_null=True, help_text="What `other` would have kept safer.")
    cause = shapes.one_of(Cause, allow_null=True, help_text="Of a better chance of winning.")
    partner_nil = _chance("Of the partner's nil, after a lead for another cause.", allow_null=True)
    holding = Holding(allow_null=True, help_text="For a bid with the cards face up.")


class AdviceReason(Shape):
    reason = CharField()
    reason_code = shapes.one_of(Code)
    reason_params = AdviceParams()


class Hint(_Chosen, AdviceReason):
    """The expert's move, and why."""

    turn = IntegerField()
    options = WeighedMove(many=True, help_text="The expert's move, then the rest from the best.")


class ReviewedMove(_Chosen, AdviceReason):
    """A move that the caller made, beside the expert's."""

    turn = IntegerField()
    seq = IntegerField(help_text="Of the move's event, for `/replay`.")
    expert = BidOrCard()
    points_lost = FloatField(help_text="Expected, from what the player could know. Never below 0.")
    options = WeighedMove(many=True, help_text="As in the hint, with the caller's move among them.")
    comparison = AdviceReason(
        allow_null=True, help_text="The expert's move against the caller's. Null if they are one."
    )


class Review(Shape):
    hand_number = IntegerField()
    moves = ReviewedMove(many=True)


class HintRoute(Route):
    pool = pools.HINTS

    @operation(
        "get_hint",
        answer=Hint,
        errors=[*AT_THE_TABLE, "wrong_phase", "not_your_turn", "cards_face_down"],
    )
    def get(self, game_id: UUID) -> Json:
        """The expert's move for the caller's turn."""
        return advice.hint(readable(game_id, self.player), self.player)


class ReviewRoute(Route):
    pool = pools.REVIEWS

    @operation("review_hand", answer=Review, errors=["not_found", "forbidden"])
    def get(self, game_id: UUID, hand_number: int) -> Json:
        """The caller's own moves in a scored hand. Timeouts are not theirs, and are left out."""
        return advice.review(readable(game_id, self.player), self.player, hand_number)

"""Hints, and the review of a hand."""

from uuid import UUID

from drf_spectacular.utils import extend_schema_serializer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, FloatField, IntegerField

from clubs.api.base import Route
from common import pools
from common.api.fields import Shape
from common.api.openapi import operation
from games.api import shapes
from games.api.base import AT_THE_TABLE
from games.services import advice
from games.services.access import readable


class _Chosen(Shape):
    bid = shapes.Bid(allow_null=True)
    card = shapes.card(allow_null=True)
    cards = shapes.cards(allow_null=True, help_text="Null unless the move is a pass.")


@extend_schema_serializer(component_name="Move")
class BidOrCard(_Chosen):
    """A bid, a card or the cards of a pass. The others are null."""


class Hint(_Chosen):
    """The expert's move, and why."""

    turn = IntegerField()
    reason = CharField()


class ReviewedMove(_Chosen):
    """A move that the caller made, beside the expert's."""

    turn = IntegerField()
    seq = IntegerField(help_text="Of the move's event, for `/replay`.")
    expert = BidOrCard()
    points_lost = FloatField(help_text="Expected, from what the player could know. Never below 0.")
    reason = CharField()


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
    def get(self, request: Request, game_id: UUID) -> Response:
        """The expert's move for the caller's turn."""
        return Response(advice.hint(readable(game_id, self.player), self.player))


class ReviewRoute(Route):
    pool = pools.REVIEWS

    @operation("review_hand", answer=Review, errors=["not_found", "forbidden"])
    def get(self, request: Request, game_id: UUID, hand_number: int) -> Response:
        """The caller's own moves in a scored hand. Timeouts are not theirs, and are left out."""
        return Response(advice.review(readable(game_id, self.player), self.player, hand_number))

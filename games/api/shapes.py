"""Games, as the schema describes them. They are made from the typed definitions."""

from typing import Any, get_args

from rest_framework.serializers import (
    ChoiceField,
    ListField,
)

from common.api.fields import Shape
from games.api.derived import fields_of, rules_shape, shape_of
from games.engine import rules, seats
from games.engine.cards import ALL_CARDS
from games.hooks import InView
from games.play import rendering


def one_of(words: Any, **options: Any) -> ChoiceField:
    return ChoiceField(get_args(words), **options)


def card(**options: Any) -> ChoiceField:
    return ChoiceField(ALL_CARDS, **options)


def cards(**options: Any) -> ListField:
    return ListField(child=card(), **options)


def by_seat(name: str, field: Any) -> type[Shape]:
    """An object with one `field()` for each seat."""
    return type(name, (Shape,), {seat: field() for seat in seats.SEATS})


Rules = rules_shape()
Bid = shape_of(rules.Bid)
GameSummary = shape_of(rendering.GameSummary)


class GameView(Shape):
    """The table as the caller may see it."""

    home = "/api/v1/games"

    def get_fields(self) -> dict[str, Any]:
        fields = fields_of(rendering.GameView)
        for hook in InView.all():
            fields |= hook.view_schema()
        return fields | super().get_fields()

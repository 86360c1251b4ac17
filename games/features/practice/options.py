"""What a request for a practice game may choose."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any
from unicodedata import normalize
from uuid import UUID

from rest_framework.serializers import ListField

from common.api.fields import Body, Choice, Integer, Text
from common.problems import invalid
from games.api.inputs import TypedCard
from games.engine.events import Json
from games.engine.seats import SEATS, TEAMS, Team
from games.engine.settings import Settings
from games.engine.staging import MOST_DEALS, ChosenDeal, Opening, fault_in

MOST_POINTS = 10_000
_FAULTS = {
    "card_twice": "{} is named twice in this deal.",
    "not_in_deck": "{} is not in this table's deck.",
    "hand_too_large": "{} would be a fourteenth card in this hand.",
}


def _shape(name: str, keys: Any, field: Any) -> Any:
    return type(name, (Body,), {key: field() for key in keys})


_Deal = _shape(
    "NewDeal", SEATS, lambda: ListField(child=TypedCard(), required=False, max_length=52)
)
_Scores = _shape(
    "NewScores",
    TEAMS,
    lambda: Integer(min_value=-MOST_POINTS, max_value=MOST_POINTS, required=False),
)
_Bags = _shape("NewBags", TEAMS, lambda: Integer(min_value=0, required=False))


def schema() -> dict[str, Any]:
    only = "For `practice`:"
    return {
        "deals": ListField(
            child=_Deal(),
            required=False,
            max_length=MOST_DEALS,
            help_text=f"{only} cards for its first hands. The rest are dealt at random.",
        ),
        "dealer": Choice(SEATS, required=False, help_text=f"{only} of the first hand."),
        "scores": _Scores(required=False, help_text=f"{only} before the first hand."),
        "bags": _Bags(required=False, help_text=f"{only} before the first hand."),
        "seed": Text(
            required=False,
            allow_blank=True,
            help_text=f"{only} any text. The same options, seed and moves give the same game.",
        ),
    }


def staged(settings: Settings, club_id: UUID | None, options: Json) -> Settings:
    if club_id:
        raise invalid("club", "A practice game belongs to no club.", "not_in_this_mode")
    bags, most = _by_team(options.get("bags", {})), settings.rules.bag_limit - 1
    for team in (team for team in TEAMS if bags[team] > most):
        raise invalid(f"bags.{team}", f"A team has {most} bags at most.", "too_high", max=most)
    dice = _dice(options["seed"]) if "seed" in options else ""
    dealer = options.get("dealer") or (SEATS[int(dice, 16) % len(SEATS)] if dice else None)
    opening = Opening("south", dealer, _by_team(options.get("scores", {})), bags)
    return replace(settings, opening=opening, deals=_deals(settings, options), dice=dice)


def _dice(seed: str) -> str:
    """An accent reads the same whether it is typed as one character or two."""
    return sha256(normalize("NFC", seed).encode()).hexdigest()


def _by_team(figures: Mapping[Team, int]) -> dict[Team, int]:
    return {team: figures.get(team, 0) for team in TEAMS}


def _deals(settings: Settings, options: Json) -> tuple[ChosenDeal, ...]:
    deck, deals = settings.rules.deck, []
    for number, chosen in enumerate(options.get("deals", ())):
        if fault := fault_in(deck, chosen):
            seat, card, why = fault
            raise invalid(f"deals.{number}.{seat}", _FAULTS[why].format(card), why, card=card)
        deals.append({seat: tuple(deck.sorted(cards)) for seat, cards in chosen.items() if cards})
    return tuple(deals)

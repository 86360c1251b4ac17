"""The reason for a move: a code with parameters that any language can word, and its English."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import asdict

from games.bots.advice.differences import (
    CLEAR_POINTS,
    Code,
    Difference,
    difference,
    gain_over,
    misleads,
)
from games.bots.advice.ideas import idea_of
from games.bots.advice.reasons import holding_of, reason_for
from games.bots.advice.tactics import tactic_of
from games.bots.advice.wording import sentence
from games.bots.encoding import Choice, Position
from games.bots.kernel.reading import equals
from games.engine.events import Json
from games.engine.rules import Bid
from games.engine.seats import partner_of

if TYPE_CHECKING:
    from games.bots.players.expert import Option

#: Every reason has all of these, null where they do not apply.
NO_PARAMS: Json = dict.fromkeys(
    (
        "tactic",
        "idea",
        "other",
        "value",
        "other_value",
        "gain",
        "seat",
        "risk",
        "cause",
        "partner_nil",
        "holding",
    )
)


class Reason(NamedTuple):
    code: Code
    params: Json
    text: str


def decisive(position: Position, options: Sequence["Option"]) -> Reason | None:
    """Set the first option beside the best of the others that has something to teach.

    What bears on the partner's nil comes before the rest: a partner would ask about it.
    """
    best, *others = options
    found = [
        (each, other)
        for place, other in enumerate(others)
        if (each := difference(position, best, other))
        and not any(misleads(position.view, each, best, higher) for higher in others[:place])
    ]

    def dullness(pair: tuple[Difference, "Option"]) -> tuple[bool, ...]:
        each, other = pair
        slight = (
            each.code not in ("win_chance", "clinch") and gain_over(best, other) < 2 * CLEAR_POINTS
        )
        return each.code != "low_lead", each.risk != "partner_nil", each.code == "points", slight

    return _measured(position, best, *min(found, key=dullness)) if found else None


def undecided(position: Position, options: Sequence["Option"]) -> Reason:
    """For a first option that no other is clearly worse than."""
    move = options[0].move
    if len(options) > 1:
        return _reason(position, move, "close_call", other=show_move(options[1].move))
    return unweighed(position, move)


def unweighed(position: Position, move: Choice | None) -> Reason:
    """For a move that was forced, or chosen by rule."""
    view = position.view
    legal = view.legal_cards or view.legal_bids
    if len(legal) == 1 and view.cards:
        return _reason(position, move, "only_move")
    if isinstance(move, str) and all(are_equal(position, move, card) for card in view.legal_cards):
        other = next(card for card in view.legal_cards if card != move)
        return _reason(position, move, "equal_cards", other=show_move(other))
    params = NO_PARAMS | {"tactic": tactic_of(position, move)}
    return Reason("rule_of_thumb", params, reason_for(position, move))


def comparison(position: Position, best: "Option", made: "Option") -> Reason:
    """Why the expert's move beats the one that was made, or that it does not."""
    if found := difference(position, best, made):
        return _measured(position, best, found, made)
    code: Code = "outdone" if difference(position, made, best) else "close_call"
    if are_equal(position, best.move, made.move):
        code = "equal_cards"
    return _reason(position, best.move, code, other=show_move(made.move))


def are_equal(position: Position, one: Choice | None, other: Choice | None) -> bool:
    """Whether both are cards, and no card still in play separates them."""
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    return bool(position.code(other) & equals(position.scene, position.hand, position.code(one)))


def show_move(move: Choice | None) -> Json:
    return {
        "bid": asdict(move) if isinstance(move, Bid) else None,
        "card": move if isinstance(move, str) else None,
        "cards": list(move) if isinstance(move, tuple) else None,
    }


def _measured(position: Position, best: "Option", found: Difference, other: "Option") -> Reason:
    figures = found._asdict()
    partner = partner_of(position.view.seat)
    leads = position.view.phase == "playing" and not position.view.trick
    if leads and best.nils[partner] and "partner_nil" not in (found.code, found.risk, found.cause):
        figures["partner_nil"] = best.nils[partner]
    idea = idea_of(position, best.move, other.move, found.cause or found.code, found.seat)
    figures["idea"] = idea and idea._asdict()
    gain = gain_over(best, other)
    return _reason(position, best.move, **figures, other=show_move(other.move), gain=gain)


def _reason(position: Position, move: Choice | None, code: Code, **details: object) -> Reason:
    params = NO_PARAMS | {"tactic": tactic_of(position, move), **details}
    if isinstance(move, Bid) and position.view.cards:
        params["holding"] = holding_of(position)
    return Reason(code, params, sentence(show_move(move), code, params))

"""The expert's advice to a player. It sees only what the player did, and writes nothing."""

from random import Random

from clubs.models import Player
from common import limits
from common.problems import Problem, not_found
from games.engine.cards import Card
from games.engine.events import Event, Json
from games.engine.evolve import evolve
from games.engine.rules import Bid
from games.engine.state import State
from games.engine.view import seat_view
from games.services import thinking
from games.services.access import has_sat, require_seat
from games.store import log
from games.store.log import Table


def hint(table: Table, player: Player) -> Json:
    seat, state = require_seat(table, player), table.state
    if state.over:
        raise Problem("game_over", "This game is over.")
    if state.hand is None:
        raise Problem("wrong_phase", "No cards are dealt until the partner sits down.")
    if state.to_move != seat:
        raise Problem("not_your_turn", "A hint is for your own turn.")
    view = seat_view(state, seat)
    if view.cards is None:
        raise Problem("cards_face_down", "Look at your cards first: a hint would give them away.")
    _require_the_expert("Hints")
    limits.HINTS.spend(player.pk)
    from games.bots import advice  # numba is slow to import, and most requests never need it

    found = advice.hint(view, _rng(table, state))
    return {
        "turn": state.turn_number,
        "bid": found.bid._asdict() if found.bid else None,
        "card": found.card,
        "reason": found.reason,
    }


def review(table: Table, player: Player, hand_number: int) -> Json:
    """Each move that the player made in a scored hand, beside the expert's."""
    if not has_sat(table.game, player.pk):
        raise Problem("forbidden", "You are watching this game: you made no moves to review.")
    if not 1 <= hand_number <= len(table.state.scoresheet):
        raise not_found("scored hand")
    _require_the_expert("Reviews")
    limits.REVIEWS.spend(player.pk)
    later = table.state.scoresheet[hand_number:]
    upto = later[0]["dealt_seq"] if later else table.state.version

    moves, state = [], State()
    for event in log.events(table.game.pk, upto=upto):
        theirs = event.data.get("seat") == state.seat_of(str(player.pk))
        if state.hand_number == hand_number and theirs and event.data.get("by") == "player":
            moves.append(_review_move(table, state, event))
        state = evolve(state, event)
    return {"hand_number": hand_number, "moves": moves}


def _require_the_expert(what: str) -> None:
    if not thinking.is_ready("expert"):
        detail = f"{what} are warming up. Try again in a few seconds."
        raise Problem("unavailable", detail, retry_after=3)


def _review_move(table: Table, before: State, event: Event) -> Json:
    from games.bots import advice

    data = event.data
    made = data["card"] if "card" in data else Bid(data["tricks"], data["blind"])
    verdict = advice.review_move(seat_view(before, data["seat"]), made, _rng(table, before))
    return {
        "turn": data["turn"],
        "seq": event.seq,
        **_show_move(made),
        "expert": _show_move(verdict.best),
        "points_lost": verdict.points_lost,
        "reason": verdict.reason,
    }


def _show_move(move: Bid | Card) -> Json:
    if isinstance(move, Bid):
        return {"bid": move._asdict(), "card": None}
    return {"bid": None, "card": move}


def _rng(table: Table, state: State) -> Random:
    """Seeded by public facts, so asking twice gives one answer and a review agrees with a hint."""
    return Random(f"{table.game.pk}:{state.turn_number}")

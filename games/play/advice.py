"""The expert's advice to a player. It sees only what the player did, and writes nothing."""

from random import Random

from clubs.models import Player
from common import limits
from common.problems import Problem, not_found
from games.bots.advice import hints
from games.bots.encoding import Choice
from games.engine.events import Event, Json
from games.engine.evolve import evolve
from games.engine.facts import BidMade, CardPlayed, CardsPassed
from games.engine.seats import Seat
from games.engine.state import State
from games.engine.view import seat_view
from games.play import thinking
from games.play.access import require_seat
from games.store import log
from games.store.table import Table, reading

MoveMade = BidMade | CardsPassed | CardPlayed


def hint(table: Table, player: Player) -> Json:
    seat, state = require_seat(table, player), table.state
    if not state.settings.hints:
        raise Problem("forbidden", "This table plays without hints.", "no_hints")
    if state.over:
        raise Problem("game_over", "This game is over.")
    if state.hand is None:
        raise Problem("wrong_phase", "No cards are dealt until the game starts.")
    if state.to_move != seat:
        raise Problem("not_your_turn", "A hint is for your own turn.")
    view = seat_view(state, seat)
    if view.cards is None:
        raise Problem("cards_face_down", "Look at your cards first: a hint would give them away.")
    _require_the_expert("Hints")
    limits.HINTS.spend(player.pk)
    return {
        "turn": state.turn_number,
        **hints.show_hint(hints.hint(view, _rng(table, state))),
    }


def review(table: Table, player: Player, hand_number: int) -> Json:
    """Each move that the player made in a scored hand, beside the expert's."""
    require_looking_back(table, player)
    _require_a_review(table, hand_number)
    limits.REVIEWS.spend(player.pk)
    moves = [
        _review_move(table, before, event)
        for before, event, move in _moves_in(table, hand_number)
        if (move.seat, move.by) == (before.seat_of(str(player.pk)), "player")
    ]
    return {"hand_number": hand_number, "moves": moves}


def require_looking_back(table: Table, player: Player) -> None:
    """Whether the player may go over this game's scored hands with the expert."""
    if not table.state.has_sat(str(player.pk)):
        raise Problem(
            "forbidden", "You are watching this game: you made no moves to review.", "watching"
        )
    if not (table.state.settings.hints or table.state.over):
        raise Problem(
            "forbidden", "This table plays without hints: reviews wait for the end.", "no_hints"
        )


def review_of_a_seat(table: Table, seat: Seat, hand_number: int) -> Json:
    """For staff, once the game is over: every move of that seat, and who made it."""
    _require_a_review(table, hand_number)
    moves = [
        _review_move(table, before, event) | {"by": move.by}
        for before, event, move in _moves_in(table, hand_number)
        if move.seat == seat
    ]
    return {"hand_number": hand_number, "moves": moves}


def _require_a_review(table: Table, hand_number: int) -> None:
    if not 1 <= hand_number <= len(table.state.scoresheet):
        raise not_found("scored hand")
    _require_the_expert("Reviews")


def _moves_in(table: Table, hand_number: int) -> list[tuple[State, Event, MoveMade]]:
    """Each with the state before it."""
    later = table.state.scoresheet[hand_number:]
    upto = later[0]["dealt_seq"] if later else table.state.version
    moves, state = [], State()
    with reading(table.game.pk):
        for event in log.events(table.game.pk, upto=upto):
            if isinstance(event.data, MoveMade) and state.hand_number == hand_number:
                moves.append((state, event, event.data))
            state = evolve(state, event)
    return moves


def _require_the_expert(what: str) -> None:
    if not thinking.is_ready("expert"):
        detail = f"{what} are warming up. Try again in a few seconds."
        raise Problem("unavailable", detail, "warming_up", retry_after=3)


def _review_move(table: Table, before: State, event: Event) -> Json:
    fact = event.data
    assert isinstance(fact, MoveMade)
    made = _move_in(fact)
    view, rng = seat_view(before, fact.seat), _rng(table, before)
    verdict = hints.review_move(view, made, rng, for_points=before.terms.shared_deal)
    return {"turn": fact.turn, "seq": event.seq, **hints.show_review(made, verdict)}


def _move_in(fact: MoveMade) -> Choice:
    if isinstance(fact, CardsPassed):
        return tuple(fact.cards)
    return fact.card if isinstance(fact, CardPlayed) else fact.bid


def _rng(table: Table, state: State) -> Random:
    """Seeded by public facts, so asking twice gives one answer and a review agrees with a hint."""
    return Random(f"{table.game.pk}:{state.turn_number}")

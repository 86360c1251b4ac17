"""Getting a game to a position through the services, which is quicker than through the API."""

from uuid import UUID

from clubs.models import Player
from games.engine.view import seat_view
from games.play import moves
from games.store.loading import load
from tests.support.play import game_id, run_bots


def state_of(game):
    return load(game_id(game)).state


def move_for_person(game):
    """Bid 3, or play the first legal card, as the person whose turn it is."""
    state = state_of(game)
    view = seat_view(state, state.to_move)
    who = {"table": load(game_id(game)), "player": Player(pk=UUID(state.people[view.seat].player))}
    if view.phase == "bidding":
        moves.bid(**who, tricks=3)
    else:
        moves.play(**who, card=view.legal_cards[0])


def play_on(game, until=lambda state: state.over):
    """Play at `instant` pace until the state, with the bots done, is as wanted."""
    while True:
        run_bots(game)
        if until(state := state_of(game)):
            return state
        move_for_person(game)


def to_play(seat):
    return lambda state: state.hand.phase == "playing" and state.to_move == seat


def to_bid(seat):
    return lambda state: state.hand.phase == "bidding" and state.to_move == seat

"""Rated games played through the engine in one transaction, and the library's word on them."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

from openskill.models import PlackettLuce

from games.bots.players.casual import Casual
from games.bots.turn import take_turn
from games.engine.seats import SEATS, team_of
from games.play.changes import locked
from tests.support.play import game_id
from tests.support.queueing import seat_of


def play(game, until=lambda state: state.over, *, absent=()):
    """The people move for themselves, except at the `absent` seats. Gives the state."""
    rng = Random(1)
    with locked(game_id(game)) as table:
        while not until(state := table.state):
            move = take_turn(Casual(), state, rng)
            in_person = move.seat in state.present and move.seat not in absent
            table.perform(replace(move, by="player") if in_person else move)
    return table.state


def under_way(state):
    return bool(state.hand.played)


def by_seat(game, players):
    return {seat_of(player, game): player for player in players}


def rating_of(player):
    rating = player.get(f"/players/{player.id}")["rating"]
    return rating and (rating["mu"], rating["sigma"])


def by_the_library(before, winner):
    """By seat, as (mu, sigma). `before` has None for a new player."""
    model = PlackettLuce()
    seats = sorted(SEATS, key=lambda seat: team_of(seat) != winner)
    ratings = [model.rating(*before[seat] or ()) for seat in seats]
    won, lost = model.rate([ratings[:2], ratings[2:]])
    return {seat: (each.mu, each.sigma) for seat, each in zip(seats, won + lost, strict=True)}


def as_equals():
    """Meanwhile the queue takes all ratings as level, and so seats players in their order."""
    return patch("games.features.ratings.hooks.Ratings.rating_of", return_value=1500)

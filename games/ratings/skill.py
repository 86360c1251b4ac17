"""What one rated game does to its players' ratings. It reads no database."""

from collections.abc import Mapping
from typing import NamedTuple

from openskill.models import PlackettLuce

from games.engine.forfeits import forfeiters
from games.engine.seats import TEAMS, Seat, Team, partner_of, team_of
from games.engine.state import State

#: A rating is provisional until it comes from this many games.
PROVISIONAL_GAMES = 10

_MODEL = PlackettLuce()


class Skill(NamedTuple):
    """`Skill()` is a player's before their first rated game."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0

    @property
    def value(self) -> int:
        return round(1500 + 40 * (self.mu - 25))


def losers(state: State) -> dict[Seat, Team]:
    """For each seat that a game which is over rates, the team that it is rated as having lost."""
    real = next((team for team in TEAMS if team != state.winner), None) if state.winner else None
    quit = [sitter.seat for sitter in forfeiters(state)]
    if not quit:
        return dict.fromkeys(state.people, real) if real else {}
    first, team = quit[0], team_of(quit[0])
    if state.end_reason == "no_show":
        return {first: team}
    partner = partner_of(first)
    to_blame = [first, partner] if team in state.settings.pairs or partner in quit else [first]
    return dict.fromkeys(state.people, real or team) | dict.fromkeys(to_blame, team)


def after_game(state: State, before: Mapping[Seat, Skill]) -> dict[Seat, Skill]:
    """The new skill of each seat that the game rates."""
    return {seat: _if_lost(team, before)[seat] for seat, team in losers(state).items()}


def _if_lost(loser: Team, before: Mapping[Seat, Skill]) -> dict[Seat, Skill]:
    teams = [
        [_MODEL.rating(mu=before[seat].mu, sigma=before[seat].sigma) for seat in seats]
        for seats in TEAMS.values()
    ]
    rated = _MODEL.rate(teams, ranks=[2 if team == loser else 1 for team in TEAMS])
    return {
        seat: Skill(rating.mu, rating.sigma, before[seat].games + 1)
        for seats, ratings in zip(TEAMS.values(), rated, strict=True)
        for seat, rating in zip(seats, ratings, strict=True)
    }

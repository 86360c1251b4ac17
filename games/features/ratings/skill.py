"""What one rated game does to its players' ratings. It reads no database."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from openskill.models import PlackettLuce

from games.engine.seats import TEAMS, Seat, Team
from games.engine.state import State
from games.features.ratings.basis import losers

#: A rating is provisional until it comes from this many games.
PROVISIONAL_GAMES = 10
#: The leaderboard takes this many games against opponents who were no strangers to rated play.
LEADERBOARD_GAMES = 10
POINTS_A_MU = 40

_MODEL = PlackettLuce()


class Skill(NamedTuple):
    """`Skill()` is a player's before their first rated game."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    leaderboard_games: int = 0  # up to LEADERBOARD_GAMES

    @property
    def value(self) -> int:
        return round(1500 + POINTS_A_MU * (self.mu - 25))

    def less(self, other: Iterable[float]) -> "Skill":
        return Skill._make(ours - theirs for ours, theirs in zip(self, other, strict=True))


def given_back(now: Skill, moved: Iterable[float], change: int) -> Skill:
    """Without what one game `moved`. The value falls by exactly that game's `change` in it."""
    skill = now.less(moved)
    if not skill.games:
        return Skill()
    # Rounding may have put it one point out, so it goes the least way that sets that right.
    wanted = 25 + (now.value - change - 1500) / POINTS_A_MU
    leeway = 0.499_999 / POINTS_A_MU
    mu = min(max(skill.mu, wanted - leeway), wanted + leeway)
    return skill._replace(mu=mu, sigma=min(skill.sigma, _MODEL.sigma))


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
        seat: before[seat]._replace(mu=rating.mu, sigma=rating.sigma, games=before[seat].games + 1)
        for seats, ratings in zip(TEAMS.values(), rated, strict=True)
        for seat, rating in zip(seats, ratings, strict=True)
    }

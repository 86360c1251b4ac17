"""What each seat of a rated game is rated by. It reads no database."""

from typing import Literal

from games.engine.forfeits import forfeiters, is_covered
from games.engine.seats import SEATS, TEAMS, Seat, Team, left_of, partner_of, team_of
from games.engine.state import State

Basis = Literal["result", "forfeit", "pair", "covered", "never_came", "called_off"]


def basis_of(state: State, seat: Seat) -> Basis:
    """As things stand, in a game that logs its forfeits. The order is that of precedence."""
    team, loser = team_of(seat), _loser(state)
    if state.forfeits.get(seat) == "never_came":
        return "never_came"
    if state.over and loser is None and seat not in state.forfeits:
        return "called_off"
    if is_covered(state, seat) and loser in (None, team):
        return "covered"
    if seat in state.forfeits:
        return "forfeit"
    # Or a pair could swap its weaker player for a bot, and the other would keep the win.
    went_first = next(iter(state.forfeits), None) == partner_of(seat)
    if went_first and team in state.settings.pairs and state.end_reason != "forfeit":
        return "pair"
    return "result"


def losers(state: State) -> dict[Seat, Team]:
    """For each seat that a game which is over rates, the team that it is rated as having lost."""
    if not state.settings.forfeit_after:
        return _losers_of_an_unlogged_game(state)
    found = {}
    for seat in SEATS:
        basis = basis_of(state, seat)
        if basis in ("forfeit", "pair"):
            found[seat] = team_of(seat)
        elif basis == "result" and (loser := _loser(state)):
            found[seat] = loser
    return found


def _loser(state: State) -> Team | None:
    """The team that lost, or whose forfeit came first in a game that everyone went away from."""
    if state.winner:
        return team_of(left_of(TEAMS[state.winner][0]))
    quit = forfeiters(state)
    return team_of(quit[0]) if quit and state.end_reason == "idle" else None


def _losers_of_an_unlogged_game(state: State) -> dict[Seat, Team]:
    """As version 1.1.0 rated it, so that `rebuild` repeats the ratings that are stored."""
    real, quit = _loser(state) if state.winner else None, forfeiters(state)
    if not quit:
        return dict.fromkeys(state.people, real) if real else {}
    first, team = quit[0], team_of(quit[0])
    if state.end_reason == "no_show":
        return {first: team}
    partner = partner_of(first)
    to_blame = [first, partner] if team in state.settings.pairs or partner in quit else [first]
    return dict.fromkeys(state.people, real or team) | dict.fromkeys(to_blame, team)

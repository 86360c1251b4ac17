"""How a match is decided, and when that finishes its league."""

from typing import NamedTuple
from uuid import UUID

from games.engine.seats import TEAMS, Team, team_of
from games.engine.state import State
from games.features.leagues import draws
from games.features.leagues.models import Decision, Format, League, Match, PairStatus, Status
from games.features.leagues.standings import Line, standings
from games.hooks import tell
from games.store.table import Table


class Outcome(NamedTuple):
    """A match's columns. `Outcome()` is undecided."""

    decided_by: str = ""
    winner_id: UUID | None = None
    margin: int = 0


def outcome_of(
    match: Match, league: League, state: State | None = None, *, void: bool = False
) -> Outcome:
    """`state` is that of the match's game, if it has one that is over."""
    if match.east_west_id is None:
        return Outcome(Decision.BYE, match.north_south_id)
    if not match._state.adding and (ruling := match.rulings.last()):
        return Outcome(Decision.RULING, ruling.winner_id)
    pairs: dict[Team, UUID] = {"north_south": match.north_south_id, "east_west": match.east_west_id}
    absent = match.absent
    if not absent:
        # Once a later round is drawn, a result stands.
        if state is None or (void and match.round == league.round):
            return Outcome()
        if state.winner:
            margin = state.scores["north_south"] - state.scores["east_west"]
            return Outcome(
                Decision.PLAY, pairs[state.winner], margin * (state.end_reason != "forfeit")
            )
        if state.end_reason != "no_show":
            return Outcome()
        absent = _not_ready(state)
    present = [pairs[team] for team in TEAMS if team not in absent]
    if not present and league.format == Format.KNOCKOUT:
        return Outcome()
    return Outcome(Decision.NO_SHOW, present[0] if present else None)


def _not_ready(state: State) -> list[Team]:
    """One who leaves calls the game off at once, before the others' time is up."""
    leavers = [each for each in state.sitters if each.until_seq]
    return [team_of(each.seat) for each in leavers or state.sitters if leavers or not each.ready]


def decide(match: Match, outcome: Outcome) -> None:
    vars(match).update(outcome._asdict())
    match.save(update_fields=["absent", *outcome._fields])


def record(table: Table) -> None:
    """In the transaction that ends a match's game, or makes it void."""
    # Drawing a round holds the matches of the last, so the league is read as it is after that.
    match = Match.objects.select_for_update(no_key=True).get(game=table.game.pk)
    leagues = League.objects.filter(pk=match.league_id)
    decide(match, outcome_of(match, leagues.get(), table.state, void=table.game.void))
    # If somebody else holds the league, `rounds.tend` settles it in a moment.
    if league := leagues.select_for_update(no_key=True, skip_locked=True).first():
        settle(league)


def settle(league: League) -> None:
    """Finish a league that is played out, or reopen one whose last result has been made void."""
    if league.status not in (Status.PLAYING, Status.FINISHED):
        return
    if league.matches.filter(decided_by="").exists():
        _give_status(league, Status.PLAYING)
    elif league.status == Status.PLAYING and _is_played_out(league):
        _give_status(league, Status.FINISHED)
        tell_of_the_finish(league)


def tell_of_the_finish(league: League) -> None:
    best = [line.pair for line in standings_of(league) if line.rank == 1]
    winners = [
        {"pair": str(pair.pk), "players": [*map(str, pair.player_ids)]}
        for pair in league.pairs.filter(pk__in=best)
    ]
    whose = {"league": str(league.pk), "club": str(league.club_id)}
    tell("league.finished", whose | {"winners": winners})


def standings_of(league: League) -> list[Line]:
    # The matches first, so that every pair in them is among those read afterwards.
    matches = list(league.matches.defer("seats"))
    return standings(league.format, _seeded(league), matches)


def next_draw(league: League) -> list[draws.Meeting]:
    withdrawn = set(league.pairs.filter(status=PairStatus.WITHDRAWN).values_list("pk", flat=True))
    earlier = list(league.matches.defer("seats"))
    return draws.draw(league.format, _seeded(league), withdrawn, earlier)


def _seeded(league: League) -> list[UUID]:
    return list(league.pairs.exclude(seed=None).values_list("pk", flat=True))


def _is_played_out(league: League) -> bool:
    if league.round == league.rounds:
        return True
    thinned = league.pairs.filter(status=PairStatus.WITHDRAWN)
    return league.format == Format.SWISS and thinned.exists() and not next_draw(league)


def _give_status(league: League, status: Status) -> None:
    if league.status != status:
        league.status = status
        league.save(update_fields=["status"])

"""Checking a league against its games, and putting its results right."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from uuid import UUID

from django.db.models import QuerySet

from games.engine.state import State
from games.features.leagues import access, draws, results
from games.features.leagues.models import LABEL, Format, League, Match, PairStatus, Status
from games.store.loading import lock, state_at_rest
from games.store.table import DamagedGame


def concerned(game_ids: Collection[UUID]) -> QuerySet[League]:
    leagues = League.objects.filter(round__gt=0).order_by("created_at")
    theirs = Match.objects.filter(game__in=game_ids).values("league")
    return leagues.filter(pk__in=theirs) if game_ids else leagues


def faults(league: League) -> Iterator[str]:
    matches = _matches(league)
    for match in matches:
        with suppress(DamagedGame):  # which the game's own audit reports
            if fault := _match_fault(league, match):
                yield f"League {league.pk}: {match}: {fault}"
    for fault in _draw_faults(league, matches):
        yield f"League {league.pk}: {fault}"


def rebuild(league_id: UUID) -> None:
    """A draw is never made again, since its games have been played."""
    with access.held(league_id) as league:
        lock([each for each in league.matches.values_list("game", flat=True) if each])
        for match in _matches(league):
            with suppress(DamagedGame):
                if (due := _outcome_due(league, match, _state_of(match))) != _stored(match):
                    results.decide(match, due)
        results.settle(league)


def _matches(league: League) -> list[Match]:
    unread = ("game__snapshot", "game__scoresheet")
    return list(league.matches.select_related("game").defer(*unread))


def _state_of(match: Match) -> State | None:
    return state_at_rest(match.game_id) if match.game_id else None


def _stored(match: Match) -> results.Outcome:
    return results.Outcome(match.decided_by, match.winner_id, match.margin)


def _outcome_due(league: League, match: Match, state: State | None) -> results.Outcome:
    void = bool(match.game and match.game.void)
    return results.outcome_of(match, league, state if state and state.over else None, void=void)


def _match_fault(league: League, match: Match) -> str:
    state = _state_of(match)
    if match.game and state:
        label = {"id": str(league.pk), "round": match.round, "match": str(match.pk)}
        if match.game.labels.get(LABEL) != label or match.game.club_id != league.club_id:
            return "Its game belongs to another match."
        if {seat: each.player for seat, each in state.people.items()} != match.seats:
            return "Its game seated other players."
        played = state.settings
        terms = (played.rules, played.turn_seconds, played.fixed_pairs, played.hints)
        if terms != (league.rules, league.turn_seconds, True, False):
            return "Its game is not played by the league's rules."
    elif match.east_west_id and not match.absent:
        return "It has no game."
    if _outcome_due(league, match, state) != _stored(match):
        return "Its stored result differs from its game and its rulings."
    return ""


def _draw_faults(league: League, matches: Sequence[Match]) -> Iterator[str]:
    by_round = defaultdict(list)
    for match in matches:
        by_round[match.round].append(match)
    seeded = list(league.pairs.exclude(seed=None).values_list("pk", flat=True))
    staying = set(league.pairs.filter(status=PairStatus.ENTERED).values_list("pk", flat=True))
    if sorted(by_round) != [*range(1, league.round + 1)]:
        yield f"Its matches are not those of {league.round} rounds."
        return
    for number, drawn in by_round.items():
        meetings = [each.pair_ids for each in drawn]
        if league.format == Format.SWISS:
            playing = [pair for meeting in meetings for pair in meeting]
            sound = len(playing) == len(set(playing)) and staying <= set(playing)
        else:
            earlier = [each for each in matches if each.round < number]
            sound = meetings == draws.draw(league.format, seeded, (), earlier)
        if not sound:
            yield f"Round {number} is not drawn as its format says."
    times = Counter(frozenset(each.pair_ids) for each in matches)
    if league.format == Format.SWISS and max(times.values()) > 1:
        yield "Two pairs meet twice, or one has two byes."
    if league.status == Status.FINISHED and league.round != league.rounds and staying == {*seeded}:
        yield "It finished before its last round."

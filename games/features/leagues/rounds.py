"""Opening a round: its draw and all its games, in one transaction."""

import logging
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q

from clubs.accounts.accounts import holding
from clubs.models import Player
from common.db import outages
from common.problems import Problem
from games.engine.seats import TEAMS, Seat
from games.engine.settings import Settings
from games.features.leagues import access, draws, results
from games.features.leagues.models import (
    LABEL,
    Advance,
    Format,
    League,
    Match,
    Pair,
    PairStatus,
    Status,
)
from games.hooks import tell
from games.lobby import arranging
from games.models import Game

logger = logging.getLogger(__name__)


def open_round(*, by: Player, league_id: UUID, number: int) -> League:
    with access.held_by(by, league_id) as league:
        if number <= league.round:
            return league
        access.require_not_over(league)
        if number > league.round + 1:
            raise Problem("round_not_over", f"Round {league.round + 1} comes first.")
        if not _open_next(league):
            raise Problem("round_not_over", f"Round {league.round} has a match to be decided.")
    return league


def move_on(league_id: UUID) -> League:
    """Do what follows by itself from the results so far."""
    with access.held(league_id) as league:
        results.settle(league)
        by_itself = league.advance == Advance.AUTO and league.status == Status.PLAYING
        if by_itself and not league.club.archived_at:
            _open_next(league)
    return league


def tend() -> None:
    """A job. It goes by the rows alone, so it also picks up after a crash."""
    undecided = Match.objects.filter(decided_by="")
    playing = League.objects.filter(status=Status.PLAYING, club__archived_at=None)
    due = playing.filter(Q(advance=Advance.AUTO) | Q(round=F("rounds")))
    waiting = [
        *due.exclude(Exists(undecided.filter(league=OuterRef("pk")))).values_list("pk", flat=True),
        *undecided.filter(league__status=Status.FINISHED).values_list("league", flat=True),
    ]
    for league_id in waiting:
        try:
            move_on(league_id)
        except outages.AWAY:
            raise
        except Exception:  # or one league would hold up all the others
            logger.exception("League %s could not go on", league_id)


def _open_next(league: League) -> bool:
    """False while the last round is undecided. The league is held."""
    last_round = league.matches.filter(round=league.round)
    if last_round.filter(decided_by="").exists():
        return False
    entered = league.pairs.filter(status=PairStatus.ENTERED)
    with holding([each for pair in entered for each in pair.player_ids]):
        # Asked again under their locks, since a game may have just been made void.
        if "" in last_round.select_for_update(no_key=True).values_list("decided_by", flat=True):
            return False
        if league.status == Status.ENTERING:
            _close_entries(league)
        if meetings := results.next_draw(league):
            _open_matches(league, meetings)
        results.settle(league)
    return True


def _close_entries(league: League) -> None:
    league.pairs.filter(status=PairStatus.PROPOSED).delete()
    count = league.pairs.count()
    if count < 2:
        raise Problem("too_few_pairs", f"A league needs two pairs or more, and has {count}.")
    league.rounds = league.rounds or draws.usual_rounds(league.format, count)
    if league.format == Format.SWISS and league.rounds > (most := draws.most_swiss_rounds(count)):
        detail = f"{count} pairs can play {most} rounds at most. Choose fewer, or enter more pairs."
        raise Problem("too_many_rounds", detail)
    league.status = Status.PLAYING


def _open_matches(league: League, meetings: list[draws.Meeting]) -> None:
    league.round += 1
    league.save(update_fields=["round", "rounds", "status"])
    pairs, fit = league.pairs.in_bulk(), access.may_play(league)
    playing = [each for pair in pairs.values() for each in pair.player_ids]
    players = fit.only("display_name", "metadata").in_bulk(playing)
    matches, tables = [], []
    for place, meeting in enumerate(meetings):
        sides = dict(zip(TEAMS, map(pairs.__getitem__, meeting), strict=False))
        match = Match(league=league, round=league.round, place=place, **sides)
        if match.east_west_id:
            match.absent = [team for team, pair in sides.items() if not _can_sit(pair, players)]
        if match.east_west_id and not match.absent:
            seats: dict[Seat, Player] = {
                seat: players[player]
                for team, pair in sides.items()
                for seat, player in zip(TEAMS[team], pair.player_ids, strict=True)
            }
            label = {"id": str(league.pk), "round": league.round, "match": str(match.pk)}
            match.game = Game(club_id=league.club_id, labels={LABEL: label})
            match.seats = {seat: str(player.pk) for seat, player in seats.items()}
            tables.append(arranging.seated(match.game, _settings_of(league), seats))
        vars(match).update(results.outcome_of(match, league)._asdict())
        matches.append(match)
    arranging.open_tables(tables)
    Match.objects.bulk_create(matches)
    whose = {"league": str(league.pk), "club": str(league.club_id), "round": league.round}
    tell("league.round_opened", whose | {"games": [str(table.game.pk) for table in tables]})


def _can_sit(pair: Pair, fit: dict[UUID, Player]) -> bool:
    return pair.status == PairStatus.ENTERED and all(each in fit for each in pair.player_ids)


def _settings_of(league: League) -> Settings:
    return Settings(
        mode="table",
        rules=league.rules,
        turn_seconds=league.turn_seconds,
        hints=False,
        arranged=True,
        ready_seconds=league.ready_seconds,
        fixed_pairs=True,
    )

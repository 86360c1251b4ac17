"""Making a league, changing it, calling it off, and ruling on its matches."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from clubs.membership.clubs import is_member, membership_of
from clubs.models import ClubChange, Player, Role
from clubs.moderation import names
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid, not_found
from games.api.rules import chosen_rules
from games.engine.commands import Abandon
from games.features.leagues import access, draws, results, rounds
from games.features.leagues.models import Decision, Format, League, Match, Ruling, Status
from games.play.changes import locked
from games.store.loading import lock
from games.store.table import DamagedGame

NEW_LEAGUES = limits.rate("new leagues", 20, 3600)
CHANGES = limits.rate("changes to leagues", 600, 600)
#: What can still be changed once the first round is drawn.
ALWAYS_OPEN = ("name", "ready_seconds", "advance")


def create(*, by: Player, club_id: UUID, **options: Any) -> League:
    if not is_member(by.pk, club_id):
        raise Problem("not_a_member", "You are not a member of that club.")
    membership_of(by, club_id, role=Role.ADMIN)
    league = League(club_id=club_id, **options)
    _check(league)
    names.check_title(league.name)
    NEW_LEAGUES.spend(by.pk)
    with write_transaction():
        league.save(force_insert=True)
        _record(league, by, "Made")
    return league


def change(*, by: Player, league_id: UUID, **options: Any) -> League:
    with access.held_by(by, league_id) as league:
        changed = {name for name, value in options.items() if getattr(league, name) != value}
        if not changed:
            return league
        if changed != {"name"}:
            access.require_not_over(league)
        if changed.difference(ALWAYS_OPEN):
            access.require_entering(league, "the format, the rules and the clock are fixed")
            league.rounds = None if "format" in changed else league.rounds
        vars(league).update(options)
        if league.status == Status.ENTERING:
            _check(league)
            _check_room(league)
        if "name" in changed:
            names.check_title(league.name)
        CHANGES.spend(by.pk)
        league.save()
        _record(league, by, "Changed")
    return rounds.move_on(league_id)


def cancel(*, by: Player, league_id: UUID) -> None:
    with access.held_by(by, league_id) as league:
        if call_off(league):
            _record(league, by, "Cancelled")


def call_off(league: League) -> bool:
    """With the league held. False if it was cancelled already."""
    if league.status == Status.CANCELLED:
        return False
    access.require_not_over(league)
    league.status = Status.CANCELLED
    league.save(update_fields=["status"])
    end_games(league.matches.filter(decided_by=""))
    return True


def rule(*, by: Player, league_id: UUID, match_id: UUID, winner: UUID, reason: str) -> League:
    with access.held_by(by, league_id) as league:
        match = _open_to_a_ruling(league, match_id)
        if winner not in match.pair_ids:
            raise invalid("winner", "That pair is not in this match.", "pair_not_in_match")
        last = match.rulings.last()
        if last and (last.winner_id, last.reason) == (winner, reason):
            return league
        if match.round < league.round:
            detail = f"Round {match.round + 1} was drawn on this result, so it stands."
            raise Problem("result_stands", detail)
        CHANGES.spend(by.pk)
        finished = league.status == Status.FINISHED
        Ruling.objects.create(match=match, winner_id=winner, reason=reason, by=by)
        end_games([match])
        results.decide(match, results.Outcome(Decision.RULING, winner))
        if finished:  # the standings that were told of have changed
            results.tell_of_the_finish(league)
    return rounds.move_on(league_id)


def end_games(matches: Iterable[Match]) -> None:
    """With the league held. It also locks the games that are over, against being made void."""
    game_ids = [match.game_id for match in matches if match.game_id]
    lock(game_ids)
    for game_id in game_ids:
        with suppress(DamagedGame), locked(game_id) as table:
            if not table.state.over:
                table.perform(Abandon("ended_by_admin"))


def _open_to_a_ruling(league: League, match_id: UUID) -> Match:
    match = league.matches.filter(pk=match_id).first()
    if match is None:
        raise not_found("match")
    if league.status == Status.CANCELLED:
        access.require_not_over(league)
    if match.east_west_id is None:
        raise Problem("result_stands", "A bye cannot be ruled on.")
    return match


def _check(league: League) -> None:
    chosen_rules(league.options, league.preset)
    if league.rounds and league.format != Format.SWISS:
        raise invalid("rounds", "Only a Swiss league chooses its rounds.", "only_for_swiss")


def _check_room(league: League) -> None:
    most = draws.MOST_PAIRS[Format(league.format)]
    if league.pairs.exclude(seed=None).count() > most:
        detail = f"That format takes {most} pairs at most, and more have entered."
        raise invalid("format", detail, "too_many", max=most)


def _record(league: League, by: Player, did: str) -> None:
    words = f"{did} the league “{league.name}”."
    ClubChange.objects.create(club_id=league.club_id, by=by, words=words)

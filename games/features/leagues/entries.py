"""Entering pairs, changing their players and withdrawing them.

A proposal holds nobody: only an entered pair keeps its players from entering another.
"""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Max, Q, QuerySet

from clubs.accounts.accounts import holding
from clubs.membership.clubs import is_member, membership_of
from clubs.models import Player, Role
from clubs.moderation import names
from common.problems import Problem, invalid, not_found
from games.features.leagues import access, draws, results, rounds
from games.features.leagues.models import Format, League, Pair, PairStatus, Status
from games.features.leagues.organising import CHANGES, end_games
from games.store.loading import lock


def naming(players: Sequence[UUID]) -> QuerySet[Pair]:
    return Pair.objects.filter(Q(first__in=players) | Q(second__in=players))


def enter(*, by: Player, league_id: UUID, players: list[UUID], name: str = "") -> Pair:
    """An organiser's pair is entered at once, and a member's once both have asked."""
    with access.held_by(by, league_id, Role.MEMBER) as league, holding(players):
        if by.pk not in players:
            membership_of(by, league.club_id, role=Role.ADMIN)
        access.require_entering(league, "the entries are closed")
        same = league.pairs.filter(first__in=players, second__in=players).first()
        if same and same.status == PairStatus.ENTERED:
            return same
        _check_free(league, players)
        _check_room(league)
        names.check_title(name)
        CHANGES.spend(by.pk)
        if access.organises(by, league) or (same and same.first_id != by.pk):
            pair = same or Pair(league=league, first_id=players[0], second_id=players[1])
            _drop_proposals(league, players, but=pair)
            pair.seed = league.pairs.aggregate(last=Max("seed", default=0))["last"] + 1
            pair.status = PairStatus.ENTERED
        else:
            pair = same or _proposal(league, by, players)
        pair.name = name or pair.name
        pair.save()
    return pair


def change(
    *,
    by: Player,
    league_id: UUID,
    pair_id: UUID,
    players: list[UUID] | None = None,
    name: str | None = None,
) -> Pair:
    """For an organiser. A game that is already open keeps its players."""
    with access.held_by(by, league_id) as league, holding(players or ()):
        pair = _find(league, pair_id)
        CHANGES.spend(by.pk)
        if name is not None and name != pair.name:
            names.check_title(name)
            league.pairs.filter(pk=pair.pk).update(name=name)
        if players and tuple(players) != pair.player_ids:
            access.require_not_over(league)
            if pair.status != PairStatus.ENTERED:
                raise Problem("pair_not_entered", f"This pair is {pair.status}.")
            _check_free(league, [each for each in players if each not in pair.player_ids])
            _drop_proposals(league, players, but=pair)
            league.pairs.filter(pk=pair.pk).update(first=players[0], second=players[1])
        return _find(league, pair_id)


def withdraw(*, by: Player, league_id: UUID, pair_id: UUID) -> None:
    """Before the first round the pair is simply gone. After it, it loses any match that is open."""
    with access.held_by(by, league_id, Role.MEMBER) as league:
        pair = _find(league, pair_id)
        if by.pk not in pair.player_ids:
            membership_of(by, league.club_id, role=Role.ADMIN)
        if pair.status == PairStatus.WITHDRAWN:
            return
        access.require_not_over(league)
        if league.status == Status.ENTERING:
            pair.delete()
            return
        _give_up_the_open_match(league, pair)
        league.pairs.filter(pk=pair.pk).update(status=PairStatus.WITHDRAWN)
        results.settle(league)
    rounds.move_on(league_id)


def drop_early_entries(player: Player, club_id: UUID | None = None) -> None:
    """With the player locked, as drawing the first round locks them too."""
    early = naming([player.pk]).filter(league__status=Status.ENTERING)
    (early.filter(league__club=club_id) if club_id else early).delete()


def _give_up_the_open_match(league: League, pair: Pair) -> None:
    theirs = league.matches.filter(Q(north_south=pair) | Q(east_west=pair), round=league.round)
    # The game comes first, since it may be ending at this moment.
    lock([each.game_id for each in theirs.all() if each.game_id])
    for match in theirs.filter(decided_by=""):
        end_games([match])
        team = "north_south" if match.north_south_id == pair.pk else "east_west"
        match.absent = sorted({*match.absent, team})
        results.decide(match, results.outcome_of(match, league))


def _proposal(league: League, by: Player, players: Sequence[UUID]) -> Pair:
    if league.pairs.filter(first=by).exists():
        detail = "You have proposed another partner. Withdraw that first."
        raise Problem("already_in_a_pair", detail, "player_in_a_pair", player=str(by.pk))
    [partner] = (each for each in players if each != by.pk)
    return Pair(league=league, first=by, second_id=partner, status=PairStatus.PROPOSED)


def _drop_proposals(league: League, players: Sequence[UUID], *, but: Pair) -> None:
    naming(players).filter(league=league, status=PairStatus.PROPOSED).exclude(pk=but.pk).delete()


def _check_free(league: League, players: Sequence[UUID]) -> None:
    for player_id in players:
        if not is_member(player_id, league.club_id):
            raise Problem("not_a_member", "Both players must be members of the club.")
        player = access.may_play(league).filter(pk=player_id).first()
        if player is None:
            raise invalid("players", "One of them cannot play at present.", "cannot_play")
        if naming([player_id]).filter(league=league, status=PairStatus.ENTERED).exists():
            detail = f"{player} is already in a pair of this league."
            raise Problem("already_in_a_pair", detail, "player_in_a_pair", player=str(player_id))


def _check_room(league: League) -> None:
    most = draws.MOST_PAIRS[Format(league.format)]
    if league.pairs.exclude(seed=None).count() >= most:
        detail = f"This league is full: its format takes {most} pairs."
        what = "pairs in one league"
        raise Problem("limit_reached", detail, "over_limit", what=what, most=most, seconds=None)


def _find(league: League, pair_id: UUID) -> Pair:
    pair = league.pairs.filter(pk=pair_id).first()
    if pair is None:
        raise not_found("pair")
    return pair

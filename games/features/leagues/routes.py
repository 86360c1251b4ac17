"""Leagues, their pairs, their rounds and their standings."""

from uuid import UUID

from clubs.api.base import Route
from clubs.api.creation import creation
from clubs.membership.clubs import membership_of
from common import pools
from common.api.base import PageQuery
from common.api.openapi import Json, operation, page_of
from common.problems import not_found
from games.api.examples import ADA, BO
from games.features.leagues import access, entries, inputs, organising, results, rounds, shapes
from games.features.leagues.examples import CLUB, PAIR
from games.features.leagues.shapes import show_league, show_pair

_RUNNING = ("not_found", "forbidden", "league_over")
_SEATING = (*_RUNNING, "not_a_member", "already_in_a_pair")
#: A league of 128 pairs is a long read, and its screens ask often.
_READING = pools.Pool("leagues to read", 1, waiting=512, stays_connected=True)
#: Any change may open a round.
_CHANGING = pools.Pool("changes to leagues", 2, waiting=256)


class _Route(Route):
    tag = "leagues"
    pool = _CHANGING

    def shown(self, league_id: UUID) -> Json:
        return show_league(access.find(league_id, self.player))


class LeaguesRoute(_Route):
    @pools.on(_READING)
    @operation(
        "list_leagues",
        answer=page_of(shapes.League),
        parameters=[inputs.LeaguesQuery],
        errors=["not_found"],
    )
    def get(self) -> Json:
        """The leagues of the caller's clubs, newest first."""
        query, found = self.query(inputs.LeaguesQuery), access.visible_to(self.player)
        if "club" in query:
            found = found.filter(club=membership_of(self.player, query["club"]).club_id)
        if statuses := query.get("status"):
            found = found.filter(status__in=statuses)
        return self.page(found, show_league, order=("-created_at", "-id"))

    @creation(
        "create_league",
        body=inputs.NewLeague,
        answer=shapes.League,
        again=_Route.shown,
        errors=["forbidden", "not_a_member"],
        example={"club": CLUB, "name": "Winter Knockout", "format": "knockout", "preset": "quick"},
    )
    def post(self, body: Json) -> Json:
        """Make a league, which then takes entries. For the club's admins and owners."""
        return show_league(organising.create(by=self.player, **body))


class LeagueRoute(_Route):
    @pools.on(_READING)
    @operation("get_league", answer=shapes.League, errors=["not_found"])
    def get(self, league_id: UUID) -> Json:
        """One league, with its pairs, its rounds and how each table stands."""
        return self.shown(league_id)

    @operation(
        "change_league",
        body=inputs.LeagueChange,
        answer=shapes.League,
        errors=[*_RUNNING, "league_started"],
        example={"advance": "auto"},
    )
    def patch(self, league_id: UUID, body: Json) -> Json:
        """Change its options: after the first draw, only `name`, `ready_seconds` and `advance`."""
        return show_league(organising.change(by=self.player, league_id=league_id, **body))

    @operation("cancel_league", errors=_RUNNING)
    def delete(self, league_id: UUID) -> None:
        """Cancel a league, and end its games."""
        organising.cancel(by=self.player, league_id=league_id)


def _pair_again(route: Route, pair_id: UUID) -> Json:
    pair = access.find(route.kwargs["league_id"], route.player).pairs.filter(pk=pair_id).first()
    if pair is None:
        raise not_found("pair")
    return show_pair(pair)


class PairsRoute(_Route):
    @creation(
        "enter_pair",
        body=inputs.NewPair,
        answer=shapes.Pair,
        again=_pair_again,
        errors=[*_SEATING, "league_started", "limit_reached"],
        example={"players": [ADA["id"], BO["id"]], "name": "Nil Desperandum"},
    )
    def post(self, league_id: UUID, body: Json) -> Json:
        """Enter a pair. A member's is only proposed, until the partner sends the same."""
        return show_pair(entries.enter(by=self.player, league_id=league_id, **body))


class PairRoute(_Route):
    @operation(
        "change_pair",
        body=inputs.PairChange,
        answer=shapes.Pair,
        errors=[*_SEATING, "pair_not_entered"],
        example={"players": [ADA["id"], BO["id"]]},
    )
    def patch(self, league_id: UUID, pair_id: UUID, body: Json) -> Json:
        """Bring in a substitute from the next game on, or rename a pair. For organisers."""
        pair = entries.change(by=self.player, league_id=league_id, pair_id=pair_id, **body)
        return show_pair(pair)

    @operation("withdraw_pair", errors=_RUNNING)
    def delete(self, league_id: UUID, pair_id: UUID) -> None:
        """Withdraw a pair, whose results stand. For its players and the organisers."""
        entries.withdraw(by=self.player, league_id=league_id, pair_id=pair_id)


class RoundsRoute(_Route):
    @creation(
        "open_round",
        body=inputs.NewRound,
        answer=shapes.League,
        again=_Route.shown,
        errors=[*_RUNNING, "round_not_over", "too_few_pairs", "too_many_rounds"],
        example={"number": 1},
    )
    def post(self, league_id: UUID, body: Json) -> Json:
        """Draw a round and open its games. The first closes the entries. A repeat does nothing."""
        return show_league(rounds.open_round(by=self.player, league_id=league_id, **body))


class RulingRoute(_Route):
    @operation(
        "rule_on_match",
        body=inputs.NewRuling,
        answer=shapes.League,
        errors=[*_RUNNING, "result_stands"],
        example={"winner": PAIR["id"], "reason": "The other pair had to go home."},
    )
    def post(self, league_id: UUID, match_id: UUID, body: Json) -> Json:
        """Give a match of the latest round to one pair. A game in play is ended."""
        ruled = organising.rule(by=self.player, league_id=league_id, match_id=match_id, **body)
        return show_league(ruled)


class StandingsRoute(_Route):
    pool = _READING

    @operation(
        "list_league_standings",
        answer=page_of(shapes.LeagueStanding),
        parameters=[PageQuery],
        errors=["not_found"],
    )
    def get(self, league_id: UUID) -> Json:
        """The entered pairs, best first."""
        league = access.find(league_id, self.player)
        lines, pairs = results.standings_of(league), shapes.pairs_of(league)
        lines = [line for line in lines if line.pair in pairs]  # one may have just withdrawn
        return self.page_by_place(
            lambda start, count: lines[start : start + count],
            lambda line: shapes.show_standing(line, pairs[line.pair]),
        )

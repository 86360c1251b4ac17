"""Tournaments, their standings and their boards."""

from functools import partial
from uuid import UUID

from django.db.models import Q

from clubs.api.base import Route
from clubs.api.creation import creation
from clubs.membership.clubs import membership_of
from clubs.models import Player
from common import pools
from common.api.base import PageQuery
from common.api.openapi import operation, page_of
from games.api.base import TableRoute, view_operation
from games.engine.events import Json
from games.features.tournaments import boards, organising, schedule, secrecy, shapes, standings
from games.features.tournaments.models import Attempt, Outcome, Tournament


def _shown(tournament: Tournament, viewer: Player) -> Json:
    return shapes.show_tournaments([tournament], viewer)[0]


class _TournamentsRoute(Route):
    tag = "tournaments"


class TournamentsRoute(_TournamentsRoute):
    @operation(
        "list_tournaments",
        answer=page_of(shapes.Tournament),
        parameters=[shapes.TournamentsQuery],
        errors=["not_found"],
    )
    def get(self) -> Json:
        """The dailies and the tournaments of the caller's clubs, newest first."""
        query, found = self.query(shapes.TournamentsQuery), Tournament.objects.all()
        if "club" in query:
            found = found.filter(club=membership_of(self.player, query["club"]).club_id)
        else:
            schedule.daily()
            found = found.visible_to(self.player)
        if statuses := query.get("status"):
            found = found.with_status(*statuses)
        page = self.page(found, lambda row: row, order=("-created_at", "-id"))
        page["results"] = shapes.show_tournaments(page["results"], self.player)
        return page

    @creation(
        "create_tournament",
        body=shapes.NewTournament,
        answer=shapes.Tournament,
        again=lambda route, made: _shown(schedule.find(made, route.player), route.player),
        errors=["forbidden", "not_a_member"],
        example={
            "club": "e5207b9a-41cd-4e38-a6f1-93d80c2b7a64",
            "name": "Winter Cup",
            "closes_at": "2026-02-07T22:00:00.000Z",
        },
    )
    def post(self, body: Json) -> Json:
        """Deal a tournament for a club's members. For its admins and owners."""
        made = organising.create(by=self.player, club_id=body.pop("club"), **body)
        return _shown(made, self.player)


class DailyRoute(_TournamentsRoute):
    @operation("get_daily", answer=shapes.Tournament)
    def get(self) -> Json:
        """Today's tournament, which is open to all from midnight to midnight UTC."""
        return _shown(schedule.daily(), self.player)


class TournamentRoute(_TournamentsRoute):
    @operation("get_tournament", answer=shapes.Tournament, errors=["not_found"])
    def get(self, tournament_id: UUID) -> Json:
        """One tournament, with the caller's standing in it."""
        return _shown(schedule.find(tournament_id, self.player), self.player)

    @operation(
        "change_tournament",
        body=shapes.TournamentChange,
        answer=shapes.Tournament,
        errors=["not_found", "forbidden", "tournament_entered", "tournament_not_open"],
        example={"name": "Spring Cup", "boards": 8},
    )
    def patch(self, tournament_id: UUID, body: Json) -> Json:
        """Change a club's tournament that nobody has entered. For its admins and owners."""
        changed = organising.change(by=self.player, tournament_id=tournament_id, changes=body)
        return _shown(changed, self.player)

    @operation("delete_tournament", errors=["not_found", "forbidden", "tournament_not_open"])
    def delete(self, tournament_id: UUID) -> None:
        """Delete a club's tournament, or cancel it if somebody has entered."""
        organising.call_off(by=self.player, tournament_id=tournament_id)


class PlayRoute(TableRoute):
    pool = pools.NEW_GAMES
    tag = "tournaments"

    @view_operation("play_board", errors=["not_found", "tournament_not_open", "no_boards_left"])
    def post(self, tournament_id: UUID) -> Json:
        """The caller's unfinished board, or else their next. Asking twice gives one game."""
        return self.view(boards.play(tournament_id=tournament_id, player=self.player))


class StandingsRoute(_TournamentsRoute):
    @operation(
        "list_standings",
        answer=page_of(shapes.TournamentStanding),
        parameters=[PageQuery],
        errors=["not_found"],
    )
    def get(self, tournament_id: UUID) -> Json:
        """The ranked entrants, best first. Equal `percent` gives equal `rank`."""
        tournament = schedule.find(tournament_id, self.player)
        shown = secrecy.sees_others_figures(tournament, self.player)
        # The usual cursor, a sort key, would give a hidden percent away.
        return self.page_by_place(
            partial(standings.best, tournament),
            lambda each: shapes.show_standing(
                each, figures=shown or each.player_id == self.player.pk
            ),
        )


class BoardRoute(_TournamentsRoute):
    @operation(
        "get_board_results",
        answer=shapes.BoardResults,
        parameters=[shapes.BoardQuery],
        errors=["not_found", "forbidden"],
    )
    def get(self, tournament_id: UUID, board_number: int) -> Json:
        """A deal's scores, best first, and its par. Until the close, for those who finished it."""
        tournament, query = schedule.find(tournament_id, self.player), self.query(shapes.BoardQuery)
        deal = secrecy.deal_to_show(tournament, self.player, board_number, query.get("set"))
        finished = deal.attempts.filter(outcome=Outcome.FINISHED).select_related("entrant__player")
        own = finished.filter(entrant__tournament=tournament, entrant__player=self.player).first()
        listed = finished.filter(Q(entrant__ranked=True) | Q(pk=own.pk if own else None))
        page = self.page(listed, lambda row: row, order=("-score", "game_id"))
        field = standings.ranking_of(tournament).field  # after the rows, so that it holds them all
        scores = field.scores_on(board_number, deal.set_number)

        def show(row: Attempt) -> Json:
            return shapes.show_result(row, scores, ranked=bool(field.ranked[row.entrant.number]))

        page |= {
            "results": [show(row) for row in page["results"]],
            "set": deal.set_number,
            "commitment": deal.commitment,
            "par": deal.par,
            "par_game": None if deal.par is None else str(deal.par_game_id),
            "you": show(own) if own else None,
            "scores": [{"score": score, "count": n} for score, n in scores.spread().items()],
        }
        return page

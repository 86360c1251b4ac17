"""Tournaments, their standings and their boards."""

from uuid import UUID

from django.core import signing
from django.db.models import Q
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import Route
from clubs.api.creation import creation
from clubs.models import Player
from clubs.services.clubs import membership_of
from common.api.base import MAX_PAGE_SIZE, PageQuery
from common.api.openapi import operation, page_of
from common.api.pages import bad_cursor
from common.problems import not_found
from games.api.base import TableRoute, view_operation
from games.engine.events import Json
from games.tournaments import boards, schedule, secrecy, shapes, standings
from games.tournaments.models import Outcome, Tournament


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
    def get(self, request: Request) -> Response:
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
        page.data["results"] = shapes.show_tournaments(page.data["results"], self.player)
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
    def post(self, request: Request) -> Response:
        """Deal a tournament for a club's members. For its admins and owners."""
        body = self.body(shapes.NewTournament)
        made = schedule.create(by=self.player, club_id=body.pop("club"), **body)
        return Response(_shown(made, self.player), 201)


class DailyRoute(_TournamentsRoute):
    @operation("get_daily", answer=shapes.Tournament)
    def get(self, request: Request) -> Response:
        """Today's tournament, which is open to all from midnight to midnight UTC."""
        return Response(_shown(schedule.daily(), self.player))


class TournamentRoute(_TournamentsRoute):
    @operation("get_tournament", answer=shapes.Tournament, errors=["not_found"])
    def get(self, request: Request, tournament_id: UUID) -> Response:
        """One tournament, with the caller's standing in it."""
        return Response(_shown(schedule.find(tournament_id, self.player), self.player))


class PlayRoute(TableRoute):
    tag = "tournaments"

    @view_operation("play_board", errors=["not_found", "tournament_not_open", "no_boards_left"])
    def post(self, request: Request, tournament_id: UUID) -> Response:
        """The caller's unfinished board, or else their next. Asking twice gives one game."""
        self.body()
        return self.view(boards.play(tournament_id=tournament_id, player=self.player))


class StandingsRoute(_TournamentsRoute):
    @operation(
        "list_standings",
        answer=page_of(shapes.TournamentStanding),
        parameters=[PageQuery],
        errors=["not_found"],
    )
    def get(self, request: Request, tournament_id: UUID) -> Response:
        """The ranked entrants, best first. Equal `percent` gives equal `rank`."""
        query, tournament = self.query(PageQuery), schedule.find(tournament_id, self.player)
        # The cursor is a position. The usual one, a sort key, would give a hidden percent away.
        signer = signing.Signer(salt="cursor standings")
        try:
            start = int(signer.unsign(query["cursor"])) if query.get("cursor") else 0
        except signing.BadSignature:
            raise bad_cursor() from None
        size = min(query["limit"], MAX_PAGE_SIZE)
        found = standings.best(tournament, start, size + 1)
        shown = secrecy.sees_others_figures(tournament, self.player)
        rows = [
            shapes.show_standing(each, figures=shown or each.player_id == self.player.pk)
            for each in found[:size]
        ]
        more = self.link("cursor", signer.sign(str(start + size))) if found[size:] else None
        return Response({"results": rows, "next": more})


class BoardRoute(_TournamentsRoute):
    @operation(
        "get_board_results",
        answer=shapes.BoardResults,
        parameters=[PageQuery],
        errors=["not_found", "forbidden"],
    )
    def get(self, request: Request, tournament_id: UUID, board_number: int) -> Response:
        """A board's scores, best first, and its par. Until the close, for those who finished it."""
        tournament = schedule.find(tournament_id, self.player)
        if not 1 <= board_number <= tournament.board_count:
            raise not_found("board")
        secrecy.require_results(tournament, self.player, board_number)
        finished = tournament.attempts.filter(board=board_number, outcome=Outcome.FINISHED)
        finished = finished.select_related("entrant__player")
        own = finished.filter(entrant__tournament=tournament, entrant__player=self.player).first()
        listed = finished.filter(Q(entrant__ranked=True) | Q(pk=own.pk if own else None))
        page = self.page(listed, lambda row: row, order=("-score", "game_id"))
        ranking = standings.ranking_of(tournament)  # after the rows, so that it holds them all
        par, board = ranking.pars[board_number - 1], tournament.boards.get(number=board_number)
        page.data |= {
            "results": [shapes.show_result(row, ranking) for row in page.data["results"]],
            "par": par,
            "par_game": None if par is None else str(board.par_game_id),
            "you": shapes.show_result(own, ranking) if own else None,
            "scores": [
                {"score": score, "count": count}
                for score, count in ranking.spread(board_number).items()
            ],
        }
        return page

"""Tournaments as the API takes and shows them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rest_framework.serializers import (
    CharField,
    ChoiceField,
    DateField,
    DateTimeField,
    FloatField,
    IntegerField,
    ListField,
    URLField,
    UUIDField,
)

from clubs import models as people
from clubs.api.shapes import Player, show_player
from common.api.base import PageQuery
from common.api.fields import Body, Choice, Id, Integer, Name, Shape, Time
from common.api.json import show_time
from games.api.inputs import WordList
from games.api.shapes import Rules
from games.engine.events import Json
from games.engine.presets import PRESETS
from games.tournaments import models, standings
from games.tournaments.boards import rules_of
from games.tournaments.schedule import LONGEST, MOST_BOARDS, USUAL_BOARDS

if TYPE_CHECKING:
    from games.tournaments.matchpoints import Ranking

_SCORE = "North-South's points less East-West's."


class NewTournament(Body):
    club = Id(help_text="One in which the caller is an admin or an owner.")
    name = Name()
    boards = Integer(min_value=1, max_value=MOST_BOARDS, default=USUAL_BOARDS)
    preset = Choice(list(PRESETS), default="standard")
    opens_at = Time(default=None, allow_null=True, help_text="Now, if left out.")
    closes_at = Time(help_text=f"At most {LONGEST.days} days after it opens.")


class TournamentsQuery(PageQuery):
    status = WordList(models.Status.values, required=False)
    club = Id(required=False, help_text="Only this club's.")


class BoardLabel(Shape):
    id = UUIDField(help_text="The tournament's.")
    board = IntegerField(help_text="From 1.")


class TournamentStanding(Shape):
    """While the caller has boards left, others' `percent` and `against_par` are null."""

    rank = IntegerField(allow_null=True, help_text="Null for a guest, or one who was struck.")
    player = Player()
    played = IntegerField(help_text="The boards finished.")
    percent = FloatField(allow_null=True, help_text="The mean share of matchpoints, 0 to 100.")
    against_par = IntegerField(
        allow_null=True,
        help_text="Score less par, over the boards finished. Null if one was left, or has no par.",
    )


def show_standing(entrant: models.Entrant, *, figures: bool = True) -> Json:
    return {
        "rank": entrant.rank,
        "player": show_player(entrant.player),
        "played": entrant.played,
        "percent": entrant.percent if figures else None,
        "against_par": entrant.against_par if figures else None,
    }


class OwnBoard(Shape):
    board = IntegerField()
    game = UUIDField()
    outcome = ChoiceField(models.Outcome.values, help_text="`stopped` is by the close, or staff.")
    score = IntegerField(allow_null=True, help_text=f"{_SCORE} Null unless finished.")


class Tournament(Shape):
    id = UUIDField()
    name = CharField()
    club = UUIDField(allow_null=True)
    day = DateField(allow_null=True, help_text="A daily's, in UTC.")
    preset = ChoiceField(list(PRESETS))
    rules = Rules(help_text="Of each board.")
    boards = IntegerField()
    commitments = ListField(child=CharField(), help_text="The SHA-256 of each board's seed.")
    opens_at = DateTimeField()
    closes_at = DateTimeField()
    status = ChoiceField(models.Status.values, help_text="`closed` waits for every board's par.")
    entrants = IntegerField(help_text="Those who have started a board, guests included.")
    ranked = IntegerField(help_text="Those of them who are in the standings.")
    you = TournamentStanding(allow_null=True, help_text="Null until the caller starts a board.")
    your_boards = OwnBoard(many=True, help_text="Those that the caller has started.")


def show_tournaments(found: Sequence[models.Tournament], viewer: people.Player) -> list[Json]:
    own = models.Entrant.objects.filter(player=viewer, tournament__in=found)
    entrants = {
        each.tournament_id: each
        for each in own.select_related("player").prefetch_related("attempts")
    }
    return [_show_tournament(each, entrants.get(each.pk)) for each in found]


def _show_tournament(tournament: models.Tournament, you: models.Entrant | None) -> Json:
    standings.with_standings(tournament, [you] if you else [])
    return {
        "id": str(tournament.pk),
        "name": tournament.name,
        "club": str(tournament.club_id) if tournament.club_id else None,
        "day": tournament.day.isoformat() if tournament.day else None,
        "preset": tournament.preset,
        "rules": vars(rules_of(tournament.preset)),
        "boards": tournament.board_count,
        "commitments": tournament.commitments,
        "opens_at": show_time(tournament.opens_at),
        "closes_at": show_time(tournament.closes_at),
        "status": str(tournament.status),
        "entrants": tournament.entered,
        "ranked": tournament.ranked,
        "you": show_standing(you) if you else None,
        "your_boards": [
            {
                "board": each.board,
                "game": str(each.pk),
                "outcome": each.outcome,
                "score": each.score,
            }
            for each in (you.attempts.all() if you else ())
        ],
    }


class BoardResult(Shape):
    player = Player()
    game = UUIDField(help_text="Until the close, only its own player can read it.")
    score = IntegerField(help_text=_SCORE)
    matchpoints = IntegerField()
    top = IntegerField(help_text="The most matchpoints that this player could have.")


def show_result(attempt: models.Attempt, ranking: "Ranking") -> Json:
    assert attempt.score is not None
    ranked = attempt.entrant.ranked
    return {
        "player": show_player(attempt.entrant.player),
        "game": str(attempt.pk),
        "score": attempt.score,
        "matchpoints": ranking.matchpoints(attempt.board, attempt.score, ranked=ranked),
        "top": ranking.top(attempt.board, ranked=ranked),
    }


class ScoreCount(Shape):
    score = IntegerField()
    count = IntegerField()


class BoardResults(Shape):
    """A page of the ranked entrants who finished the board, and the caller if they did."""

    results = BoardResult(many=True)
    next = URLField(allow_null=True)
    par = IntegerField(allow_null=True, help_text="The expert's score at South, once played.")
    par_game = UUIDField(allow_null=True, help_text="The caller may replay it.")
    you = BoardResult(allow_null=True, help_text="The caller's row, whichever page it is on.")
    scores = ScoreCount(many=True, help_text="How many ranked entrants made each, lowest first.")

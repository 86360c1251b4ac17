"""Tournaments as the API takes and shows them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db.models import Prefetch, QuerySet
from rest_framework.serializers import (
    BooleanField,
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
from games.api.rules import RuleOptions
from games.api.shapes import Rules
from games.engine.events import Json
from games.engine.presets import PRESETS
from games.features.tournaments import models, standings
from games.features.tournaments.organising import LONGEST, MOST_BOARDS
from games.features.tournaments.rules import rules_of
from games.features.tournaments.schedule import USUAL_BOARDS

if TYPE_CHECKING:
    from games.features.tournaments.matchpoints import Scores

_SCORE = "North-South's points less East-West's."


class NewTournament(Body):
    club = Id(help_text="One in which the caller is an admin or an owner.")
    name = Name()
    boards = Integer(min_value=1, max_value=MOST_BOARDS, default=USUAL_BOARDS)
    preset = Choice(list(PRESETS), default="standard")
    rules = RuleOptions(required=False)
    opens_at = Time(default=None, allow_null=True, help_text="Now, if left out.")
    closes_at = Time(help_text=f"At most {LONGEST.days} days after it opens.")


class TournamentChange(Body):
    """What is left out stays as it is. `rules` replaces all the options chosen before."""

    name = Name(required=False)
    boards = Integer(min_value=1, max_value=MOST_BOARDS, required=False)
    preset = Choice(list(PRESETS), required=False)
    rules = RuleOptions(required=False)
    opens_at = Time(required=False, allow_null=True, help_text="Null is now.")
    closes_at = Time(required=False)


class BoardQuery(PageQuery):
    set = IntegerField(
        min_value=0, required=False, help_text="Another set's deal, instead of the caller's own."
    )


class TournamentsQuery(PageQuery):
    status = WordList(models.Status.values, required=False)
    club = Id(required=False, help_text="Only this club's.")


class BoardLabel(Shape):
    id = UUIDField(help_text="The tournament's.")
    board = IntegerField(help_text="From 1.")


class TournamentStanding(Shape):
    """While the caller may yet play a ranked deal, others' `percent` and `against_par` are null."""

    rank = IntegerField(allow_null=True, help_text="Null for whoever is not in the standings.")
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
    outcome = ChoiceField(models.Outcome.values, help_text="`stopped` is by the server or staff.")
    score = IntegerField(allow_null=True, help_text=f"{_SCORE} Null unless finished.")


class Tournament(Shape):
    id = UUIDField()
    name = CharField()
    club = UUIDField(allow_null=True)
    day = DateField(allow_null=True, help_text="A daily's, in UTC.")
    preset = ChoiceField(list(PRESETS))
    rules = Rules(help_text="Of each board.")
    boards = IntegerField()
    sets = IntegerField(help_text="How many sets of deals ranked play has. Guests have one more.")
    commitments = ListField(
        child=CharField(),
        help_text="The SHA-256 of the seed of each board that the caller has started. "
        "After the close, the first set's stand for the other boards.",
    )
    opens_at = DateTimeField()
    closes_at = DateTimeField(help_text="From then on no board can be begun.")
    stops_at = DateTimeField(help_text="When boards still in play are stopped.")
    status = ChoiceField(models.Status.values, help_text="`closed` waits for boards and for par.")
    can_play = BooleanField(help_text="Whether the caller has a board to begin or to finish now.")
    entrants = IntegerField(help_text="Those who have started a board, guests included.")
    ranked = IntegerField(help_text="Those of them who are in the standings.")
    you = TournamentStanding(allow_null=True, help_text="Null until the caller starts a board.")
    your_boards = OwnBoard(many=True, help_text="Those that the caller has started.")


def entries_of(player: people.Player) -> QuerySet[models.Entrant]:
    attempts = Prefetch("attempts", models.Attempt.objects.select_related("deal"))
    entries = models.Entrant.objects.filter(player=player).order_by("number")
    return entries.select_related("player").prefetch_related(attempts)


def show_tournaments(found: Sequence[models.Tournament], viewer: people.Player) -> list[Json]:
    latest = {each.tournament_id: each for each in entries_of(viewer).filter(tournament__in=found)}
    return [show_tournament(each, _current(each, latest.get(each.pk))) for each in found]


def _current(tournament: models.Tournament, entry: models.Entrant | None) -> models.Entrant | None:
    """A guest who has since registered is shown as yet to enter, for as long as they can."""
    outgrown = entry and entry.as_guest and not entry.player.guest and not _in_play(entry)
    return None if outgrown and tournament.begins_boards else entry


def _in_play(entry: models.Entrant) -> bool:
    return any(each.outcome == models.Outcome.PLAYING for each in entry.attempts.all())


def show_tournament(tournament: models.Tournament, you: models.Entrant | None) -> Json:
    standings.with_standings(tournament, [you] if you else [])
    own = list(you.attempts.all()) if you else []
    to_begin = tournament.begins_boards and len(own) < tournament.board_count
    to_finish = you is not None and _in_play(you) and not tournament.cancelled_at
    return {
        "id": str(tournament.pk),
        "name": tournament.name,
        "club": str(tournament.club_id) if tournament.club_id else None,
        "day": tournament.day.isoformat() if tournament.day else None,
        "preset": tournament.preset,
        "rules": vars(rules_of(tournament.preset, tournament.options)),
        "boards": tournament.board_count,
        "sets": tournament.sets,
        "commitments": [each.deal.commitment for each in own] + tournament.commitments[len(own) :],
        "opens_at": show_time(tournament.opens_at),
        "closes_at": show_time(tournament.closes_at),
        "stops_at": show_time(tournament.stops_at),
        "status": str(tournament.status),
        "can_play": to_begin or to_finish,
        "entrants": tournament.entered,
        "ranked": 0 if tournament.cancelled_at else tournament.ranked,
        "you": show_standing(you) if you else None,
        "your_boards": [
            {
                "board": each.board,
                "game": str(each.pk),
                "outcome": each.outcome,
                "score": each.score,
            }
            for each in own
        ],
    }


class BoardResult(Shape):
    player = Player()
    game = UUIDField(help_text="Until the close, only its own player can read it.")
    score = IntegerField(help_text=_SCORE)
    matchpoints = IntegerField()
    top = IntegerField(help_text="The most matchpoints that this player could have.")


def show_result(attempt: models.Attempt, scores: "Scores", *, ranked: bool) -> Json:
    assert attempt.score is not None
    return {
        "player": show_player(attempt.entrant.player),
        "game": str(attempt.pk),
        "score": attempt.score,
        "matchpoints": int(scores.matchpoints(attempt.score, ranked=ranked)),
        "top": int(scores.top(ranked=ranked)),
    }


class ScoreCount(Shape):
    score = IntegerField()
    count = IntegerField()


class BoardResults(Shape):
    """A page of the ranked entrants who finished one deal, and the caller if they did."""

    results = BoardResult(many=True)
    next = URLField(allow_null=True)
    set = IntegerField(help_text="The set that the deal is from. 0 is the guests'.")
    commitment = CharField(help_text="The SHA-256 of the deal's seed.")
    par = IntegerField(allow_null=True, help_text="The expert's score at South, once played.")
    par_game = UUIDField(allow_null=True, help_text="The caller may replay it.")
    you = BoardResult(allow_null=True, help_text="The caller's row, whichever page it is on.")
    scores = ScoreCount(many=True, help_text="How many ranked entrants made each, lowest first.")

"""Tournaments and their entrants. No page here shows a seed, nor any score until the close."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from clubs.admin.filters import ClubFilter
from clubs.admin.marks import marked
from clubs.models import Club, Player, tag_of
from common.admin.actions import confirmed
from common.admin.base import Said, column
from common.admin.filters import FixedFilter, status_filter
from common.admin.links import link_to, link_to_list
from common.admin.parts import ROWS, Panel, day
from common.admin.search import named
from common.history import Change, because
from games.admin.base import ReadOnlyAdmin, game_link, options_in_words
from games.admin.questions import Why
from games.features.tournaments import results, secrecy, standings
from games.features.tournaments.models import (
    GUESTS_SET,
    LABEL,
    Attempt,
    Entrant,
    Status,
    Tournament,
)
from games.models import Game

#: Of the tournaments whose names a search matches, the latest this many have their boards found.
NAMESAKES = 100


@admin.register(Tournament)
class TournamentAdmin(ReadOnlyAdmin):
    grants = {"view": "See tournaments"}
    in_menu = 6
    list_display = (
        *("name", "club_name", "status_now", "board_count"),
        *("entrant_list", "opens_at", "closes_at"),
    )
    list_filter = (status_filter(Status), ClubFilter)
    lookups = ("status", "club")
    search_fields = ("name", "club__name")
    id_fields = ("id",)
    search_help_text = "A tournament's name or id, or a club's name."
    ordering = ("-created_at",)
    fields = readonly_fields = (
        *("status_now", "club_name", "made_by", "preset", "house_rules", "sets", "entrant_list"),
        *("opens_at", "closes_at", "stops_at", "closed_at", "cancelled_at", "board_list", "id"),
    )

    status_now = column("Status", "status.label")
    house_rules = column("House rules", "options", options_in_words)
    made_by = column("Made by", "creator", marked)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return Tournament.objects.select_related("club", "creator")

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Club):
            latest = Tournament.objects.filter(club=subject).order_by("-opens_at")[:ROWS]
            rows = [
                (day(each.opens_at), link_to(each), each.status.label, each.entered)
                for each in latest
            ]
            yield Panel(30, "Tournaments", rows, ("Opens", "Name", "Status", "Entrants"))
        if isinstance(subject, Game) and (label := subject.labels.get(LABEL)):
            tournament = Tournament.objects.filter(pk=label["id"]).first()
            attempt = Attempt.objects.filter(game=subject).select_related("entrant__player").first()
            whose = (
                link_to(attempt.entrant, attempt.entrant.player)
                if attempt
                else "the expert, for par"
            )
            of = link_to(tournament) if tournament else "a tournament that is gone"
            lead = format_html("Board {} of {}, played by {}.", label["board"], of, whose)
            yield Panel(10, "Tournament", lead=lead)

    def leads_to(self, model: type[Model], term: str) -> Q:
        if model is not Game:
            return Q()
        found = named(Tournament.objects.order_by("-created_at"), ["name"], term)[:NAMESAKES]
        return secrecy.games_of(found) if found else Q()

    @admin.display(description="Entrants", ordering="entered")
    def entrant_list(self, tournament: Tournament) -> str:
        words = f"{tournament.entered} ({tournament.ranked} ranked)"
        return link_to_list(Entrant, words, tournament=tournament.pk)

    @admin.display(description="Deals in use")
    def board_list(self, tournament: Tournament) -> str:
        lines = []
        for board in tournament.boards.exclude(par_asked_at=None).order_by("number", "set_number"):
            par = "Par is not played yet" if board.par is None else "Par is played"
            if tournament.closed_at and board.par is not None:
                par = format_html("Par {}, {}", f"{board.par:+}", game_link(board.par_game_id))
            commitment = board.commitment if tournament.closed_at else ""
            lines.append((board, _set_name(tournament, board.set_number), par, commitment))
        line = '<div>{}{}: {}. <code class="quiet">{}</code></div>'
        return format_html_join("", line, lines) or "None yet"


def _set_name(tournament: Tournament, set_number: int) -> str:
    if set_number == GUESTS_SET:
        return " for guests"
    return f" of set {set_number}" if tournament.sets > 1 else ""


class StandingFilter(FixedFilter):
    title = parameter_name = "standing"
    options = {
        "ranked": ("Ranked", Q(ranked=True)),
        "guest": ("Guest", Q(ranked=False, struck_at=None, left_club_at=None)),
        "struck": ("Struck", Q(struck_at__isnull=False)),
        "left_club": ("Out of the club", Q(left_club_at__isnull=False)),
    }


@admin.register(Entrant)
class EntrantAdmin(ReadOnlyAdmin):
    grants = {
        "view": "See the entrants of tournaments",
        "change": "Strike entrants from the standings",
    }
    actions = ("strike",)
    list_display = ("__str__", "player_name", "event", "standing", "percent_now", "entered_at")
    list_filter = (StandingFilter,)
    lookups = ("tournament", "standing")
    search_fields = ("player__display_name", "player__username", "tournament__name")
    id_fields = ("id", "player__id", "tournament__id")
    search_help_text = "The name or id of a player or a tournament."
    ordering = ("-tournament__created_at", "-ranked", "position", "number")
    fields = readonly_fields = (
        "player_name",
        "event",
        "standing",
        "percent_now",
        "entered_at",
        "games",
    )

    player_name = column("Player", "player", marked, ordering="player__display_name")
    event = column("Tournament", "tournament", link_to)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entrant]:
        return Entrant.objects.select_related("player", "tournament")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        page = super().get_changelist_instance(request)
        for tournament in {entrant.tournament for entrant in page.result_list}:
            its = [each for each in page.result_list if each.tournament == tournament]
            standings.with_standings(tournament, its)
        return page

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Entrant | None:
        entrant: Entrant | None = super().get_object(request, *args, **kwargs)
        if entrant:
            standings.with_standings(entrant.tournament, [entrant])
        return entrant

    def buttons(self, request: HttpRequest, obj: Entrant) -> list[str]:
        return ["strike"] * (obj.ranked and obj.tournament.status == Status.OPEN)

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Player):
            theirs = self.get_queryset(request).filter(player=subject).order_by("-entered_at")
            if rows := [
                (
                    day(each.entered_at),
                    link_to(each, each.tournament),
                    "Struck" * bool(each.struck_at),
                )
                for each in theirs[:3]
            ]:
                lead = link_to_list(Entrant, "All their entries", q=subject.pk)
                yield Panel(70, "Tournaments", rows, lead=lead)

    @confirmed(
        menu="Strike selected entrants from the standings",
        button="Strike from the standings",
        warning="This cannot be undone. They play on unranked, and nobody is compared with them.",
        remark=lambda entrant: (
            f"{entrant.player} #{tag_of(entrant.player_id)}, in {entrant.tournament}"
        ),
        form=Why,
        done="Struck from the standings",
        permission="intervene",
    )
    def strike(self, request: HttpRequest, entrant: Entrant, reason: str) -> Said:
        if entrant.struck_at:
            return None
        results.strike(entrant=entrant)
        return Change("Struck from the standings.", because(reason))

    def standing(self, entrant: Entrant) -> str:
        if entrant.ranked:
            place = f"Rank {entrant.rank}" if entrant.rank else "Cancelled"
        elif entrant.left_club_at:
            place = "Out of the club"
        else:
            place = "Struck" if entrant.struck_at else "Guest"
        return f"{place}, {entrant.played} of {entrant.tournament.board_count} played"

    @admin.display(description="Percent")
    def percent_now(self, entrant: Entrant) -> str:
        return f"{entrant.percent:.2f}" if entrant.tournament.closed_at else "Sealed"

    def games(self, entrant: Entrant) -> str:
        lines = []
        for attempt in entrant.attempts.all():
            shown = entrant.tournament.closed_at and attempt.score is not None
            score = f" with {attempt.score:+}" if shown else ""
            lines.append((attempt, score, game_link(attempt.pk)))
        return format_html_join("", "<div>{}{}: {}</div>", lines)

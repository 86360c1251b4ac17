"""Tournaments and their entrants. No page here shows a seed, nor any score until the close."""

import json
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from clubs.admin.filters import ClubFilter
from clubs.admin.marks import marked
from clubs.models import NOTE_LENGTH
from common.admin.base import column, link_to
from common.admin.filters import FixedFilter, status_filter
from games.admin.base import ReadOnlyAdmin, game_link
from games.features.tournaments import results, standings
from games.features.tournaments.models import GUESTS_SET, Entrant, Status, Tournament


@admin.register(Tournament)
class TournamentAdmin(ReadOnlyAdmin):
    grants = {"view": "See tournaments"}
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
    made_by = column("Made by", "creator", marked)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return Tournament.objects.select_related("club", "creator")

    def house_rules(self, tournament: Tournament) -> str:
        chosen = (f"{name}: {json.dumps(value)}" for name, value in tournament.options.items())
        return ", ".join(chosen) or "None"

    @admin.display(description="Entrants", ordering="entered")
    def entrant_list(self, tournament: Tournament) -> str:
        address = reverse("admin:tournaments_entrant_changelist")
        words = f"{tournament.entered} ({tournament.ranked} ranked)"
        return format_html('<a href="{}?tournament={}">{}</a>', address, tournament.pk, words)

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


class StrikeForm(forms.ModelForm):  # type: ignore[type-arg]
    reason = forms.CharField(
        label="Strike from the standings, because",
        max_length=NOTE_LENGTH,
        widget=forms.TextInput({"size": 60}),
        help_text="Saving strikes the entrant, and cannot be undone. They may play on, unranked, "
        "and nobody is compared with them. The reason goes in the history, which only staff see.",
    )


@admin.register(Entrant)
class EntrantAdmin(ReadOnlyAdmin):
    grants = {
        "view": "See the entrants of tournaments",
        "change": "Strike entrants from the standings",
    }
    form = StrikeForm
    list_display = ("__str__", "player_name", "event", "standing", "percent_now", "entered_at")
    list_filter = (StandingFilter,)
    lookups = ("tournament", "standing")
    search_fields = ("player__display_name", "player__username", "tournament__name")
    id_fields = ("id", "player__id", "tournament__id")
    search_help_text = "The name or id of a player or a tournament."
    ordering = ("-tournament__created_at", "-ranked", "position", "number")
    readonly_fields = ("player_name", "event", "standing", "percent_now", "entered_at", "games")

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

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        in_reach = obj and obj.ranked and obj.tournament.status == Status.OPEN
        # A form that comes too late is let in, to be refused with the cause.
        return bool(in_reach or request.POST) and self.has_intervene_permission(request)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (*self.readonly_fields, *["reason"] * self.has_change_permission(request, obj))

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterable[str]:
        results.strike(entrant=form.instance)
        return [f"Struck from the standings: {form.cleaned_data['reason']}"]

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

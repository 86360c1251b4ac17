"""Leagues, with their pairs, rounds, rulings and games."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from clubs.admin.filters import ClubFilter
from clubs.admin.marks import marked
from clubs.models import Club, Player
from common.admin.actions import confirmed
from common.admin.base import Said, column
from common.admin.filters import status_filter
from common.admin.links import link_to
from common.admin.parts import ROWS, Panel, day
from common.history import Change, because
from games.admin.base import ReadOnlyAdmin, game_link, options_in_words
from games.admin.questions import Why
from games.features.leagues import access, entries, organising, results
from games.features.leagues.models import LABEL, Decision, League, Match, Pair, Ruling, Status
from games.models import Game


@admin.register(League)
class LeagueAdmin(ReadOnlyAdmin):
    grants = {"view": "See leagues", "change": "Cancel leagues"}
    in_menu = 7
    actions = ("cancel",)
    list_display = ("name", "club_name", "format", "status", "progress", "created_at")
    list_filter = (status_filter(Status), ClubFilter)
    lookups = ("status", "club")
    search_fields = ("name", "club__name")
    id_fields = ("id",)
    search_help_text = "A league's name or id, or a club's name."
    ordering = ("-created_at",)
    fields = readonly_fields = (
        *("status", "club_name", "format", "progress", "preset", "house_rules"),
        *("turn_seconds", "ready_seconds", "advance", "created_at", "id"),
    )

    house_rules = column("House rules", "options", options_in_words)

    def get_queryset(self, request: HttpRequest) -> QuerySet[League]:
        return League.objects.select_related("club")

    @admin.display(description="Round")
    def progress(self, league: League) -> str:
        return f"{league.round} of {league.rounds}" if league.round else "None yet"

    def buttons(self, request: HttpRequest, obj: League) -> list[str]:
        return ["cancel"] * (obj.status in (Status.ENTERING, Status.PLAYING))

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, League):
            yield from _own_panels(subject)
        if isinstance(subject, Club):
            latest = League.objects.filter(club=subject).order_by("-created_at")[:ROWS]
            if rows := [_line(each) for each in latest]:
                yield Panel(31, "Leagues", rows, ("Made", "Name", "Status"))
        if isinstance(subject, Player):
            theirs = entries.naming([subject.pk]).select_related("league")
            if rows := [_line(each.league) for each in theirs.order_by("-league__created_at")[:3]]:
                yield Panel(71, "Leagues", rows)
        if isinstance(subject, Game) and LABEL in subject.labels:
            for match in Match.objects.filter(game=subject).select_related("league"):
                lead = format_html("{} of {}.", match, link_to(match.league))
                yield Panel(10, "League", lead=lead)

    @confirmed(
        menu="Cancel selected leagues",
        button="Cancel the league",
        warning="This cannot be undone. Its games in play are ended, and no more are opened.",
        form=Why,
        done="Cancelled",
        permission="intervene",
    )
    def cancel(self, request: HttpRequest, league: League, reason: str) -> Said:
        with access.held(league.pk) as held:
            return Change("Cancelled.", because(reason)) if organising.call_off(held) else None


def _line(league: League) -> tuple[str, ...]:
    return day(league.created_at), link_to(league), league.get_status_display()


def _own_panels(league: League) -> Iterator[Panel]:
    matches, lines = list(league.matches.all()), results.standings_of(league)
    pairs: dict[Any, Pair] = league.pairs.select_related("first", "second").in_bulk()
    standings = [
        (line.rank, _players(pair), pair.get_status_display(), line.wins, line.losses)
        for line in lines
        if (pair := pairs.get(line.pair))
    ]
    yield Panel(1, "Pairs", standings, ("Rank", "Pair", "Status", "Wins", "Losses"))
    rulings = Ruling.objects.filter(match__league=league).select_related("match", "by")
    if rows := [
        (day(each.at), each.match, pairs[each.winner_id], marked(each.by), each.reason)
        for each in rulings
    ]:
        yield Panel(2, "Rulings", rows, ("On", "Match", "Winner", "By", "Reason"))
    rounds = defaultdict(list)
    for match in matches:
        sides = [pairs.get(each, "") for each in (match.north_south_id, match.east_west_id)]
        game = game_link(match.game_id) if match.game_id else ""
        rounds[match.round].append((*sides, _result(match, pairs), game))
    for number, drawn in rounds.items():
        yield Panel(
            2 + number, f"Round {number}", drawn, ("North-South", "East-West", "Result", "Game")
        )


def _players(pair: Pair) -> str:
    named = f"{pair.name}: " if pair.name else ""
    return format_html("{}{} and {}", named, marked(pair.first), marked(pair.second))


def _result(match: Match, pairs: dict[Any, Pair]) -> str:
    if match.decided_by in ("", Decision.BYE):
        return match.get_decided_by_display() or "Undecided"
    winner = f"{pairs[match.winner_id]} won" if match.winner_id else "Both lost"
    return f"{winner}, by {match.get_decided_by_display().lower()}"

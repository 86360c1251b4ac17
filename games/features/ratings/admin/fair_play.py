"""The list of rated games that are worth a look."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import F, Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from clubs.admin.fields import staff_member
from clubs.admin.marks import marked
from clubs.models import Player
from common.admin.actions import confirmed
from common.admin.base import Said, note
from common.admin.filters import FixedFilter
from common.admin.links import link, link_to
from common.admin.parts import ROWS, Figure, Panel, counted, day
from games.admin import consequences
from games.admin.base import ReadOnlyAdmin, game_link
from games.admin.questions import PerhapsWhy, Why
from games.features.ratings import signs
from games.features.ratings.models import Flag, Sign
from games.models import Game
from games.play.voiding import void_game


class StateFilter(FixedFilter):
    title = parameter_name = "state"
    options = {"open": ("Open", Q(closed_at=None)), "closed": ("Closed", ~Q(closed_at=None))}


class SignFilter(FixedFilter):
    title = parameter_name = "sign"
    options = {value: (str(label), Q(sign=value)) for value, label in Sign.choices}


@admin.register(Flag)
class FlagAdmin(ReadOnlyAdmin):
    grants = {"view": "See the rated games that are flagged", "change": "Dismiss flags"}
    in_menu = 5
    list_display = ("__str__", "who", "reason", "look", "state", "ended_at")
    list_filter = (StateFilter, SignFilter)
    lookups = ("state", "sign")
    search_fields = ("player__display_name", "opponent__display_name")
    id_fields = ("game__id", "player__id", "opponent__id")
    search_help_text = "A player's name or #tag, or the id of a game or a player."
    ordering = (F("closed_at").desc(nulls_first=True), "-ended_at")
    actions = ("dismiss", "make_void")
    fields = readonly_fields = ("who", "reason", "look", "ended_at", "state")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Flag]:
        """As with reports, nobody meets one about themselves."""
        reader = staff_member(request)
        others = Flag.objects.exclude(Q(player=reader) | Q(opponent=reader))
        return others.select_related("player", "opponent").annotate(void=F("game__void"))

    def has_voiding_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.change_game") and self.has_intervene_permission(request)

    def buttons(self, request: HttpRequest, obj: Flag) -> list[str]:
        return [] if obj.closed_at else ["dismiss", "make_void"]

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        waiting = self.get_queryset(request).filter(closed_at=None)
        address = self.address("changelist", state="open")
        yield counted("Fair play flags", waiting, address, "waiting", "Rated games worth a look.")

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        flags = self.get_queryset(request).order_by("-ended_at")
        if isinstance(subject, Player):
            flags = flags.filter(Q(player=subject) | Q(opponent=subject))
        else:
            flags = flags.filter(game=subject) if isinstance(subject, Game) else flags.none()
        if rows := [
            (
                day(each.ended_at),
                format_html("{}: {}", link_to(each), each.reason),
                self.state(each),
            )
            for each in flags[:ROWS]
        ]:
            yield Panel(25, "Fair play", rows)

    def who(self, flag: Flag) -> str:
        if flag.opponent is None:
            return marked(flag.player)
        return format_html("{} and {}", marked(flag.player), marked(flag.opponent))

    @admin.display(description="Game")
    def look(self, flag: Flag) -> str:
        if flag.seq is None:
            return game_link(flag.game_id)
        bid = link(Game, "the bid", "replay", flag.game_id, version=flag.seq)
        return format_html("{}, {}", game_link(flag.game_id), bid)

    def state(self, flag: Any) -> str:
        return "Void" if flag.void else "Dismissed" if flag.closed_at else "Open"

    @confirmed(
        menu="Dismiss selected flags",
        button="Dismiss",
        warning="The flag is closed, and nothing happens to the game or its players.",
        remark=lambda flag: flag.reason,
        form=PerhapsWhy,
        done="Dismissed",
        permission="intervene",
    )
    def dismiss(self, request: HttpRequest, flag: Flag, reason: str) -> Said:
        return signs.close(Flag.objects.filter(pk=flag.pk), reason)

    @confirmed(
        menu="Make the games of selected flags void",
        button="Make the game void",
        warning=consequences.VOIDING,
        remark=lambda flag: flag.reason,
        form=Why,
        done="Game made void",
        permission="voiding",
    )
    def make_void(self, request: HttpRequest, flag: Flag, reason: str) -> Said:
        change = void_game(game_id=flag.game_id, reason=reason)
        note(request, Game(pk=flag.game_id), change)
        return change and change._replace(words="Game made void.")

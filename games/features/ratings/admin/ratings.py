from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils.html import format_html_join

from clubs.admin.marks import marked
from clubs.models import Player
from common.admin.base import column
from common.admin.charts import Chart, Point
from common.admin.links import may_open, page_of
from common.admin.parts import Panel, day
from games.admin.base import ReadOnlyAdmin, game_link
from games.features.ratings.models import Rating, RatingChange
from games.models import Game

GAMES_SHOWN = 50


@admin.register(Rating)
class RatingAdmin(ReadOnlyAdmin):
    grants = {"view": "See ratings"}
    list_display = ("__str__", "player_name", "value", "games", "rated_at")
    search_fields = ("player__display_name", "player__username")
    id_fields = ("player__id",)
    search_help_text = "A player's name, #tag or id."
    ordering = ("-mu",)
    fields = readonly_fields = (
        "player_name",
        "value",
        "skill",
        "games",
        "leaderboard_games",
        "latest_changes",
    )

    player_name = column("Player", "player", marked, ordering="player__display_name")
    value = column("Value", "skill.value", int, ordering="mu")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rating]:
        return Rating.objects.select_related("player")

    @admin.display(description="In OpenSkill's terms")
    def skill(self, rating: Rating) -> str:
        return f"Mu {rating.mu:.1f}, sigma {rating.sigma:.1f}"

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Player) and (rating := Rating.objects.filter(pk=subject.pk).first()):
            changes = list(_latest_changes(rating))[::-1]
            points = [Point(day(changes[0].rated_at), [changes[0].skill.value - changes[0].change])]
            for each in changes:
                address = page_of(Game(pk=each.game_id)) if may_open(Game) else ""
                points.append(Point(day(each.rated_at), [each.skill.value], address))
            summary = f"{rating.skill.value}, from {rating.games} game{pluralize(rating.games)}"
            chart = Chart("Rating", points, lines=True, summary=summary, address=page_of(rating))
            yield Panel(30, chart.title, chart=chart)
        if isinstance(subject, Game) and subject.rated and subject.ended_at:
            its = RatingChange.objects.filter(game=subject).select_related("player").order_by("pk")
            yield Panel(20, "Ratings", [(marked(each.player), _in_words(each)) for each in its])

    def latest_changes(self, rating: Rating) -> str:
        lines = (
            (f"{each.rated_at:%Y-%m-%d %H:%M}", game_link(each.game_id), _in_words(each))
            for each in _latest_changes(rating)
        )
        return format_html_join("", "<div>{}, {}: {}</div>", lines)


def _latest_changes(rating: Rating) -> QuerySet[RatingChange]:
    theirs = RatingChange.objects.filter(player=rating.pk)
    return theirs.order_by("-rated_at", "-games")[:GAMES_SHOWN]


def _in_words(change: RatingChange) -> str:
    if change.given_back:
        return f"{change.change:+}, as the game was made void"
    return "spared, as the partner forfeited" if change.spared_with_id else f"{change.change:+}"

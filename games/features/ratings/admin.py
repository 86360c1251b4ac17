from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from clubs.admin.marks import marked
from common.admin.base import column
from games.admin.base import ReadOnlyAdmin, game_link
from games.features.ratings.models import Rating, RatingChange

GAMES_SHOWN = 50


@admin.register(Rating)
class RatingAdmin(ReadOnlyAdmin):
    grants = {"view": "See ratings"}
    list_display = ("__str__", "player_name", "value", "games", "rated_at")
    search_fields = ("player__display_name", "player__username")
    id_fields = ("player__id",)
    search_help_text = "A player's name or id."
    ordering = ("-mu",)
    fields = readonly_fields = (
        "player_name",
        "value",
        "mu",
        "sigma",
        "games",
        "leaderboard_games",
        "latest_changes",
    )

    player_name = column("Player", "player", marked, ordering="player__display_name")
    value = column("Value", "skill.value", int, ordering="mu")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rating]:
        return Rating.objects.select_related("player")

    def latest_changes(self, rating: Rating) -> str:
        changes = RatingChange.objects.filter(player=rating.pk).order_by("-rated_at", "-games")
        lines = (
            (f"{each.rated_at:%Y-%m-%d %H:%M}", game_link(each.game_id), _in_words(each))
            for each in changes[:GAMES_SHOWN]
        )
        return format_html_join("", "<div>{}, {}: {}</div>", lines)


def _in_words(change: RatingChange) -> str:
    if change.given_back:
        return f"{change.change:+}, as the game was made void"
    return "spared, as the partner forfeited" if change.spared_with_id else f"{change.change:+}"

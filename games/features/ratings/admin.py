from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from clubs.admin.marks import marked
from common.admin.base import link_to
from games.admin.base import ReadOnlyAdmin
from games.features.ratings.models import Rating, RatingChange
from games.models import Game

GAMES_SHOWN = 50


@admin.register(Rating)
class RatingAdmin(ReadOnlyAdmin):
    grants = {"view": "See ratings"}
    list_display = ("__str__", "player_name", "value", "games", "rated_at")
    search_fields = ("player__display_name", "player__username")
    id_fields = ("player__id",)
    search_help_text = "A player's name or id."
    ordering = ("-mu",)
    actions = None
    fields = readonly_fields = (
        "player_name",
        "value",
        "mu",
        "sigma",
        "games",
        "leaderboard_games",
        "latest_changes",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rating]:
        return Rating.objects.select_related("player")

    @admin.display(description="Player", ordering="player__display_name")
    def player_name(self, rating: Rating) -> str:
        return marked(rating.player)

    @admin.display(ordering="mu")
    def value(self, rating: Rating) -> int:
        return rating.skill.value

    def latest_changes(self, rating: Rating) -> str:
        changes = RatingChange.objects.filter(player=rating.pk).order_by("-games", "-rated_at")
        lines = (
            (f"{each.rated_at:%Y-%m-%d %H:%M}", link_to(Game(pk=each.game_id)), _in_words(each))
            for each in changes[:GAMES_SHOWN]
        )
        return format_html_join("", "<div>{}, {}: {}</div>", lines)


def _in_words(change: RatingChange) -> str:
    return "spared, as the partner forfeited" if change.spared_with_id else f"{change.change:+}"

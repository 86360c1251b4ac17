"""What games add to the first page, and to the pages of players and clubs."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, cast

from django.db.models import Count, Model, Q, QuerySet
from django.db.models.functions import TruncWeek
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from clubs.admin.marks import marked
from clubs.models import Club, Player
from common import codes
from common.admin.charts import Chart, Point
from common.admin.filters import FixedFilter
from common.admin.links import link_to, link_to_action, link_to_list
from common.admin.parts import ROWS, Figure, Panel, counted, day
from games.admin.base import ReadOnlyAdmin
from games.admin.trends import by_day
from games.engine.seats import TEAMS, Team
from games.models import FAILED_AUDIT, UNAUDITED, Game, Sitter
from games.people import days
from games.play import figures
from games.play.access import games_of, is_sealed
from games.repair import rounds
from games.scheduling import sweeper

#: A game is stuck once the server is this late with a bot's move or a timeout.
STUCK_SECONDS = 30
WEEKS = 12


def states() -> dict[str, tuple[str, Q]]:
    return {
        "in_play": ("In play", Q(sweep_at__isnull=False, status="active")),
        "stuck": ("Stuck", sweeper.overdue(STUCK_SECONDS)),
        "failed": ("Failed its audit", FAILED_AUDIT),
        "unaudited": ("Yet to be audited", UNAUDITED),
        "audited": ("Audited", Q(audited_at__isnull=False)),
        "set_aside": ("Set aside", Q(set_aside=True)),
        "void": ("Void", Q(void=True)),
        "rated": ("Rated", Q(rated=True)),
    }


class StateFilter(FixedFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        self.options = states()
        return super().lookups(request, model_admin)


def can_be_made_void(game: Game) -> bool:
    return bool(game.ended_at) and game.mode != "duplicate" and not (game.void or game.set_aside)


class GameParts(ReadOnlyAdmin):
    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        def rows(state: str) -> tuple[Any, str]:
            return Game.objects.filter(states()[state][1]), self.address("changelist", state=state)

        yield counted("Games in play", *rows("in_play"))
        late = f"The server is over {STUCK_SECONDS} seconds late to move."
        yield counted("Stuck games", *rows("stuck"), "trouble", late)
        yield counted("Failed audits", *rows("failed"), "trouble")
        yield counted("Games set aside", *rows("set_aside"), "waiting")
        to_come = f"{counted('', *rows('unaudited')).value} still to check"
        yield Figure("Games audited", f"{rounds.checked():,}", rows("audited")[1], to_come)

    def trends(self, request: HttpRequest) -> Iterator[Chart]:
        yield by_day("Games", "games", lambda each: self.address("changelist", **days.bounds(each)))

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Player):
            yield from (_games_of(subject), _forfeits_of(subject))
        if isinstance(subject, Club):
            yield from (self._by_week(subject), _leaderboard(subject))

    def leads_to(self, model: type[Model], term: str) -> Q:
        code = codes.as_stored(term)
        is_code = model is Game and code and {*code} <= {*codes.ALPHABET}
        return Q(labels__code__iexact=code) if is_code else Q()

    def _by_week(self, club: Club) -> Panel:
        now = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
        mondays = [now - timedelta(days=now.weekday(), weeks=ago) for ago in reversed(range(WEEKS))]
        lately = club.games.filter(created_at__gte=mondays[0])
        counts = dict(lately.values_list(TruncWeek("created_at")).annotate(Count("pk")))
        points = []
        for monday in mondays:
            span = {"created_at__gte": monday, "created_at__lt": monday + timedelta(weeks=1)}
            address = self.address("changelist", club=club.pk, **span)
            points.append(Point(day(monday), [counts.get(monday, 0)], address))
        summary, address = (
            f"{sum(counts.values())} in {WEEKS} weeks",
            self.address("changelist", club=club.pk),
        )
        chart = Chart("Games by week", points, summary=summary, address=address)
        return Panel(10, chart.title, chart=chart)


def _leaderboard(club: Club) -> Panel:
    best = figures.leaderboard(club.pk).order_by(*figures.RANKING)[:ROWS]
    rows = [(marked(each.player), each.wins, each.games, each.left) for each in best]
    return Panel(20, "Leaderboard", rows, ("Member", "Won", "Games", "Left"))


def _games_of(player: Player) -> Panel:
    stats = figures.stats_of(player)
    sat = link_to_list(Game, f"Sat at {games_of(player).count()}", q=player.pk)
    lead = format_html("{}, finished {games}, won {wins}, left {left}", sat, **stats)
    return Panel(40, "Games", _latest(player.sittings.filter(latest=True)), lead=lead)


def _forfeits_of(player: Player) -> Panel:
    forfeits = player.sittings.filter(forfeited=True)
    count = forfeits.count()
    return Panel(50, "Forfeits", _latest(forfeits), lead=f"{count} in all" if count else "")


def _latest(sittings: QuerySet[Sitter]) -> list[tuple[object, ...]]:
    unread = (f"game__{name}" for name in ("plan", "snapshot", "scoresheet"))
    newest = sittings.select_related("game").defer(*unread).order_by("-opened_at", "-game")
    return [
        (
            day(each.opened_at),
            link_to(each.game),
            f"{'Rated' if each.game.rated else each.game.mode.title()}, {_how_it_went(each)}",
            link_to_action(each.game, "make_void") if can_be_made_void(each.game) else "",
        )
        for each in newest[:ROWS]
    ]


def _how_it_went(sitter: Sitter) -> str:
    game = sitter.game
    if game.void or is_sealed(game):
        return "void" if game.void else "sealed"
    if sitter.forfeited or sitter.until_seq:
        return "forfeited" if sitter.forfeited else "left"
    if game.winner and not sitter.reserved:
        return "won" if sitter.seat in TEAMS[cast(Team, game.winner)] else "lost"
    return game.status

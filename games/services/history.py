"""Looking back: a game at an earlier version, its record, and players' figures."""

from uuid import UUID

from django.db.models import QuerySet

from clubs.models import Player
from common.problems import Problem, invalid
from games.audit.record import build_record
from games.engine.cards import Order
from games.engine.events import Json, to_datetime
from games.engine.evolve import replay
from games.engine.seats import SEATS
from games.models import Event, Game, Invite, Standing
from games.services.rendering import bare_view, show_invite
from games.store import log
from games.store.log import Table

FIGURES = ("games", "wins", "hands", "contracts", "contracts_made", "nils", "nils_made", "bags")
#: A game is created and its host seated in one request, so nobody ever had version 1.
_HOST_SEATED = 2


def table_at(table: Table, version: int) -> Table:
    """The table as it stood at the end of the command that wrote event `version`."""
    game_id, latest = table.game.pk, table.state.version
    if not 1 <= version <= latest:
        raise invalid("version", f"This game's versions run from 1 to {latest}.")
    version = max(version, _HOST_SEATED)
    # The events of one command share their time, and there are never many.
    near = Event.objects.filter(game=game_id, seq__range=(version, min(version + 20, latest)))
    times = dict(near.values_list("seq", "at"))
    end = max(seq for seq, at in times.items() if at == times[version])

    stored = list(log.hashed_events(game_id, upto=end))
    then = Game(id=game_id, club_id=table.game.club_id, log_hash=stored[-1][1])
    return Table(then, replay(event for event, _ in stored), table.names)


def replay_view(table: Table, viewer: UUID, version: int, order: Order = "suit") -> Json:
    """The view that `viewer` had at `version`; once the game is over, with every seat's cards."""
    then = table_at(table, version)
    hand, deck = then.state.hand, then.state.rules.deck
    hands = {seat: deck.sorted(hand.cards[seat] if hand else (), order) for seat in SEATS}
    return bare_view(then, viewer, order) | {
        "invite": _invite_at(then),
        "hands": hands if table.state.over else None,
    }


def record_of(table: Table) -> Json:
    """The whole log with nothing hidden."""
    if not table.state.over:
        raise Problem("game_not_over", "The record shows every card, so it waits for the end.")
    names = {seat: table.names[each.player] or None for seat, each in table.state.people.items()}
    return build_record(str(table.game.pk), names, log.hashed_events(table.game.pk))


def stats_of(player: Player) -> Json:
    rows = list(player.standings.values(*FIGURES))
    return show_figures(Standing(**{name: sum(row[name] for row in rows) for name in FIGURES}))


def leaderboard(club_id: UUID) -> QuerySet[Standing]:
    """The present members who have finished a game in the club."""
    members = Standing.objects.filter(club=club_id, player__memberships__club=club_id)
    return members.select_related("player")


def show_figures(standing: Standing) -> Json:
    return {name: getattr(standing, name) for name in FIGURES} | {
        "contract_rate": _rate(standing.contracts_made, standing.contracts),
        "nil_rate": _rate(standing.nils_made, standing.nils),
        "bags_per_hand": _rate(standing.bags, standing.hands),
    }


def _invite_at(then: Table) -> Json | None:
    """The invite that was open as a waiting table reached its version."""
    if then.state.status != "waiting":
        return None
    moment = to_datetime(then.state.at)
    sent = Invite.objects.filter(game=then.game.pk, created_at__lte=moment, expires_at__gt=moment)
    invite = sent.exclude(closed_at__lte=moment).shown().first()
    return show_invite(invite) | {"status": "pending"} if invite else None


def _rate(count: int, out_of: int) -> float | None:
    return round(count / out_of, 3) if out_of else None

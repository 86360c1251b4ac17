"""What the queue does about quitting rated games, and about meeting the same opponent in them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from functools import cache
from itertools import product
from math import ceil
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from common.problems import Problem
from games.engine.events import to_datetime
from games.engine.forfeits import forfeiters
from games.engine.seats import TEAMS, Seat
from games.features.queue.models import Ticket
from games.models import Event
from games.store import log
from games.store.packs import DamagedPack
from games.store.table import Table

DAY = timedelta(hours=24)
#: After the second forfeit in a day, and each one more.
COOLDOWN = timedelta(minutes=10)
MOST_MEETINGS = 3


def note_forfeits(table: Table) -> None:
    """One who leaves may queue again at once, so this cannot wait for the end of the game."""
    state = table.state
    due = [UUID(state.people[seat].player) for seat in forfeiters(state)]
    new = Ticket.objects.filter(game=table.game.pk, player__in=due, forfeited_at=None)
    new.update(forfeited_at=to_datetime(state.at))


def check_forfeits(player_id: UUID) -> None:
    now = timezone.now()
    recent = Ticket.objects.filter(player=player_id, forfeited_at__gt=now - DAY - COOLDOWN)
    times = [at for at in recent.values_list("forfeited_at", flat=True) if at]
    times.sort(reverse=True)
    if len(times) >= 2 and times[0] - times[1] < DAY and now < times[0] + COOLDOWN:
        wait = ceil((times[0] + COOLDOWN - now).total_seconds())
        detail = f"You have forfeited two rated games in a day. Try again in {wait} seconds."
        raise Problem("rate_limited", detail, "forfeited_twice", retry_after=wait)


def have_met_too_often(players: Mapping[Seat, UUID]) -> bool:
    """Whether two of these opponents have played each other in a day's share of rated games."""
    cards = Event.objects.filter(game=OuterRef("game"), type="card_played", data__by="player")
    recent = Ticket.objects.filter(
        Exists(cards) | Q(game__pack__isnull=False),
        player__in=players.values(),
        game_is_rated=True,
        closed_at__gt=timezone.now() - DAY,
    )
    games: dict[UUID | None, dict[str, list[UUID]]] = defaultdict(lambda: {t: [] for t in TEAMS})
    was_played = cache(_a_person_played)  # several of the tickets are for one game
    for game_id, team, player, pack in recent.values_list("game", "team", "player", "game__pack"):
        if pack is None or was_played(pack):
            games[game_id][team].append(player)
    meetings = Counter(
        frozenset(two) for teams in games.values() for two in product(*teams.values())
    )
    return any(
        meetings[frozenset((players[one], players[other]))] >= MOST_MEETINGS
        for one, other in product(*TEAMS.values())
    )


def _a_person_played(packed_game: UUID) -> bool:
    with suppress(DamagedPack):
        cards = (each["data"] for each in log.packed(packed_game) if each["type"] == "card_played")
        return any(card["by"] == "player" for card in cards)
    return True

"""One pass over the queue. It proposes tables without a lock, and `matches` makes sure of each."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from heapq import merge
from itertools import islice
from uuid import UUID

from django.db.models import F, OuterRef, Q, Subquery
from django.utils import timezone

from clubs.models import Block
from common import environment
from common.db import sql, write_transaction
from games.features.queue import matches, matching, tickets
from games.features.queue.matches import Line, Proposal
from games.features.queue.matching import Apart, Candidate, Party
from games.features.queue.models import Ticket, TicketStatus

#: How long an unrated table waits for people, before bots take its empty seats.
PATIENCE_SECONDS = environment.number("SPADES_QUEUE_SECONDS", 15, least=0, most=3600)
# The other jobs wait while a pass runs, so it reads only the oldest tickets and opens few games.
MOST_READ = 500
MOST_MATCHES = 10
MOST_EXPIRED = 200

_ANY_WAITING = "SELECT 1 FROM lobby_ticket WHERE status = 'waiting' LIMIT 1"


def run_pass() -> int:
    """How many matches it made. Any number of passes may run at once."""
    if not sql.read(_ANY_WAITING, []):
        return 0
    _expire_lapsed()
    lines = _oldest_parties()
    candidates = (
        each for parties in lines.values() for party in parties for each in party.candidates
    )
    apart = _blocks_among({each.player for each in candidates})
    proposed = [_proposals(line, parties, apart) for line, parties in lines.items()]
    longest_wait_first = merge(*proposed, key=lambda proposal: -proposal.group[0].waited)
    return sum(map(matches.make, islice(longest_wait_first, MOST_MATCHES)))


def _proposals(line: Line, parties: list[Party], apart: Apart) -> Iterator[Proposal]:
    for group in matching.groups(parties, apart, rated=line.rated, patience=PATIENCE_SECONDS):
        yield Proposal(line, group)


def _expire_lapsed() -> None:
    lapsed = Ticket.objects.filter(status=TicketStatus.WAITING, expires_at__lte=timezone.now())
    if players := list(lapsed.values_list("player", flat=True)[:MOST_EXPIRED]):
        with write_transaction():
            tickets.close_all(lapsed.filter(player__in=tickets.lock_free_players(players)))


def _oldest_parties() -> dict[Line, list[Party]]:
    """A pair has the place of its older ticket. Half of one has none, so it holds nobody up."""
    now, waiting = timezone.now(), Ticket.objects.waiting()
    mates = waiting.filter(
        player=OuterRef("partner"),
        partner=OuterRef("player"),
        preset=OuterRef("preset"),
        rated=OuterRef("rated"),
    )
    ready = waiting.annotate(
        mate=Subquery(mates.values("pk")), mate_rating=Subquery(mates.values("rating"))
    ).filter(Q(partner=None) | Q(mate__gt=F("pk")))
    columns = ("pk", "player", "rating", "mate", "partner", "mate_rating")
    rows = ready.order_by("pk").values_list("preset", "rated", "created_at", *columns)
    lines = defaultdict(list)
    for preset, rated, created_at, *both in rows[:MOST_READ]:
        candidates = tuple(Candidate(*each) for each in (both[:3], both[3:]) if each[0])
        lines[Line(preset, rated)].append(Party(candidates, (now - created_at).total_seconds()))
    return lines


def _blocks_among(players: Collection[UUID]) -> Apart:
    apart = defaultdict(set)
    among = Block.objects.filter(player__in=players, blocked__in=players)
    for player, blocked in among.values_list("player", "blocked"):
        apart[player].add(blocked)
        apart[blocked].add(player)
    return apart

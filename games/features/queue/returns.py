"""Back to the queue, for those whose match came to nothing through no fault of their own."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, OuterRef

from games.engine.forfeits import forfeiters
from games.features.queue import tickets
from games.features.queue.models import Ticket
from games.store.table import Table


def after_the_end(table: Table) -> None:
    """In the transaction that ends a game from the queue."""
    state, game_id = table.state, table.game.pk
    send_back(game_id, [UUID(each.player) for each in state.reserved.values()])
    if state.end_reason == "no_show":
        others = {seat: UUID(each.player) for seat, each in state.present.items()}
        for seat in forfeiters(state):
            others.pop(seat, None)
        # One who has not looked may be gone too, and would spoil the next match as well.
        tickets.keep_places(Ticket.objects.filter(game=game_id, player__in=others.values()))
        send_back(game_id, [player for seat, player in others.items() if seat in state.dealt.seen])


def send_back(game_id: UUID, player_ids: Collection[UUID]) -> None:
    """With the game locked."""
    if player_ids:
        theirs = Ticket.objects.filter(game=game_id, player__in=player_ids)
        # A game that was set aside and brought back has let its players queue meanwhile.
        later = Ticket.objects.filter(player=OuterRef("player"), pk__gt=OuterRef("pk"))
        tickets.reopen(theirs.exclude(pk__in=tickets.hopeless(theirs)).exclude(Exists(later)))

"""A game played out at once as if it had started earlier, with a bot choosing for the people."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import SystemRandom

from django.conf import settings as site

from clubs.models import Player
from common.db import write_transaction
from games.bots.levels import bot_for
from games.bots.turn import take_turn
from games.engine.clock import next_due
from games.engine.commands import Command, CreateGame, Start, TakeSeat
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.events import to_millis
from games.engine.seats import Seat
from games.engine.settings import MODES
from games.engine.state import State
from games.lobby.models import Invite, InviteStatus
from games.play.changes import save
from games.store.table import Table

_RANDOM = SystemRandom()
#: How long a person takes over a move, in milliseconds.
_PONDERING = range(1500, 9000)


class ScriptedGame:
    def __init__(
        self, table: Table, creation: CreateGame, people: Sequence[Player], start: datetime
    ) -> None:
        self.table, self.people, self.start = table, people, start
        self.perform(creation, at=to_millis(start))
        for seat, player in zip(MODES[creation.settings.mode].seats, people, strict=bool(people)):
            self.perform(TakeSeat(seat, str(player.pk)))
        if not people:
            self.perform(Start())

    @property
    def state(self) -> State:
        return self.table.state

    def perform(self, command: Command, *, at: int | None = None) -> None:
        at = at or self.state.at + _RANDOM.choice(_PONDERING)
        events, self.table.state = decide(self.state, command, at=at, chance=RandomChance(_RANDOM))
        self.table.unsaved += events

    def play(self, *, moves: int, absent: Seat | None = None) -> None:
        """Make the next moves. The clock runs out on the person who is `absent`."""
        for _ in range(moves):
            move = take_turn(bot_for("casual"), self.state, _RANDOM)
            due = next_due(self.state)
            if move.seat in self.state.present and move.seat != absent:
                self.perform(replace(move, by="player"))
            else:
                self.perform(move, at=due.at if due else None)

    def finish(self) -> None:
        while not self.state.over:
            self.play(moves=1)
        self.save()

    def save(self) -> None:
        with write_transaction():
            save([self.table])
            self._record_invite()

    def _record_invite(self) -> None:
        game = self.table.game
        if game.club and len(self.people) > 1:
            Invite.objects.create(
                game=game,
                club=game.club,
                host=self.people[0],
                player=self.people[1],
                rules=game.rules,
                turn_seconds=self.state.settings.turn_seconds or 0,
                status=InviteStatus.ACCEPTED,
                created_at=self.start,
                expires_at=self.start + timedelta(seconds=site.INVITE_SECONDS),
                closed_at=self.start + timedelta(seconds=1),
            )

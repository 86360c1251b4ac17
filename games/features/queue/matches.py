"""Turning tickets into seats: at a new table, or for one player at a table in play."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from clubs.models import Block, Player
from clubs.moderation import blocks
from common.db import write_transaction
from games import notify
from games.engine.presets import PRESETS
from games.engine.seating import is_free
from games.engine.seats import Seat, team_of
from games.engine.settings import Settings
from games.engine.state import State
from games.features.queue import fair_play, matching, tickets
from games.features.queue.matching import Candidate, Party
from games.features.queue.models import Ticket, TicketStatus
from games.lobby import arranging
from games.lobby.seating import FILLING_ORDER
from games.models import Game
from games.play import tables
from games.play.changes import locked
from games.store.table import DamagedGame, Table

#: Every game from the queue, but for its rules and whether it is rated.
SETTINGS = Settings(mode="table", bot_level="expert", turn_seconds=20, hints=False, queued=True)
#: Nobody drops in to a game with more hands scored.
MOST_HANDS_SCORED = 2
MOST_GAMES_TRIED = 5


class Line(NamedTuple):
    """Tickets are matched only with those that ask for the same."""

    preset: str
    rated: bool


class Proposal(NamedTuple):
    line: Line
    group: Sequence[Party]


def make(proposal: Proposal) -> bool:
    """Seat them all in one transaction; or nobody, if the proposal is out of date."""
    seats = matching.seating(proposal.group)
    with write_transaction():
        players = _claim(list(seats.values()))
        if not players:
            return False
        if not (len(seats) == 1 and _drop_in(proposal.line, seats["south"], *players.values())):
            _open_game(proposal, seats, players)
    return True


def _claim(candidates: Sequence[Candidate]) -> dict[UUID, Player]:
    """Lock their players, and give them if all can still be matched."""
    players = {each.pk: each for each in tickets.lock_free_players(e.player for e in candidates)}
    theirs = Ticket.objects.filter(pk__in=[each.ticket for each in candidates])
    tickets.close_all(tickets.hopeless(theirs.filter(player__in=list(players))))
    if not len(players) == theirs.waiting().count() == len(candidates):
        return {}
    blocked = Block.objects.filter(player__in=list(players), blocked__in=list(players))
    return {} if blocked.exists() else players


def _open_game(
    proposal: Proposal, seats: Mapping[Seat, Candidate], players: Mapping[UUID, Player]
) -> None:
    settings = _settings(proposal, seats)
    labels = {"unrated_reason": "met_too_often"} if proposal.line.rated != settings.rated else {}
    seated = {seat: players[each.player] for seat, each in seats.items()}
    _mark_matched(arranging.arrange(Game(labels=labels), settings, seated), seats)


def _settings(proposal: Proposal, seats: Mapping[Seat, Candidate]) -> Settings:
    settings = replace(SETTINGS, rules=arranging.bounded(PRESETS[proposal.line.preset].rules))
    seated = {seat: each.player for seat, each in seats.items()}
    if not proposal.line.rated or fair_play.have_met_too_often(seated):
        return settings
    paired = [party.candidates[0] for party in proposal.group if len(party.candidates) == 2]
    pairs = tuple(team_of(seat) for seat, each in seats.items() if each in paired)
    return arranging.rated(settings, seated, pairs)


def _drop_in(line: Line, candidate: Candidate, player: Player) -> bool:
    for game_id in _games_with_room(line.preset, player):
        with suppress(DamagedGame), locked(game_id) as table:
            if seat := _seat_to_drop_in(table.state, player):
                tables.take_seat(table, seat, player, capped=False)
                _mark_matched(table, {seat: candidate})
                return True
    return False


def _games_with_room(preset: str, player: Player) -> list[UUID]:
    """The newest, by their rows. A player is not sent back to a game that they left."""
    matched = Ticket.objects.filter(game=OuterRef("pk"))
    games = Game.objects.filter(
        Exists(matched.filter(preset=preset, game_is_rated=False)),
        ~Exists(matched.filter(player=player)),
        sweep_at__isnull=False,  # the index of unfinished games
        status="active",
        set_aside=False,
        hand_number__lte=MOST_HANDS_SCORED + 1,
    )
    held = games.values("pk").alias(held=Count("sitters", filter=Q(sitters__until_seq=None)))
    roomy = held.filter(held__lt=4).order_by("-created_at")
    return list(roomy.values_list("pk", flat=True)[:MOST_GAMES_TRIED])


def _seat_to_drop_in(state: State, player: Player) -> Seat | None:
    if (
        state.over
        or len(state.scoresheet) > MOST_HANDS_SCORED
        or all(sitter.away for sitter in state.present.values())
        or blocks.any_between(player.pk, state.holders.values())
    ):
        return None
    return next((seat for seat in FILLING_ORDER if is_free(state, seat)), None)


def _mark_matched(table: Table, seats: Mapping[Seat, Candidate]) -> None:
    for seat, candidate in seats.items():
        Ticket.objects.filter(pk=candidate.ticket).update(
            status=TicketStatus.MATCHED,
            closed_at=timezone.now(),
            game=table.game.pk,
            team=team_of(seat),
            game_is_rated=table.state.settings.rated,
        )
    notify.changed(*(candidate.player for candidate in seats.values()))

"""Playing a hand again from one of the caller's moves. In a practice game, that is undo."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace as replace_fields

from clubs.accounts.accounts import lock_player
from clubs.models import Player
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid
from games.engine import commands, facts
from games.engine.cards import Card
from games.engine.evolve import replay
from games.engine.seats import Seat, partner_of
from games.engine.settings import Settings
from games.engine.staging import Opening, Origin
from games.engine.state import State
from games.models import Game
from games.play import tables
from games.play.access import readable
from games.play.advice import require_looking_back
from games.play.changes import locked, save
from games.store import log
from games.store.table import Table, reading

UNDOS = limits.rate("undos", 600, 600)


class Point(NamedTuple):
    """A hand up to just before one move."""

    seat: Seat
    dealt: State  # as the cards were dealt
    since: list[facts.Fact]


def retry(*, game_id: UUID, player: Player, turn: int) -> Table:
    old = readable(game_id, player)
    if not old.state.terms.staged:
        require_looking_back(old, player)
    point = _point(old, player, turn)
    settings = _undone(point) if old.state.terms.staged else _retried(old, point)
    with write_transaction():
        lock_player(player)
        if old.state.terms.staged and _replace(game_id):
            UNDOS.spend(player.pk)
        else:
            tables.check_room_for_a_game(player)
            limits.NEW_GAMES.spend(player.pk)
        table = tables.new_table(
            Game(creator=player), replace(settings, pace=old.state.settings.pace)
        )
        tables.take_seat(table, point.seat, player, capped=False)
        for command in _commands(point, hide_passes=not old.state.terms.staged):
            table.perform(command)
        save([table])
    return table


def _replace(game_id: UUID) -> bool:
    """False if the game is over already, and so makes no room for another."""
    with locked(game_id) as table:
        if in_play := not table.state.over:
            table.perform(commands.Abandon("replaced"))
    return in_play


def _point(table: Table, player: Player, turn: int) -> Point:
    state = table.state
    found = log.move_at(table.game.pk, turn) if turn < state.turn_number else None
    seat = found and state.seat_of(str(player.pk), found[0])
    unscored = Problem("forbidden", "A hand can be played again once it is scored.", "not_scored")
    if turn == state.turn_number and not (state.terms.staged or state.over):
        raise unscored
    if not (found and seat and seat == found[1]["seat"]):
        raise invalid("turn", "You made no move at that turn.", "not_your_move")
    with reading(table.game.pk):
        *events, move = log.events(table.game.pk, upto=found[0])
        events = [each for each in events if each.at < move.at]  # a bid may begin with a look
        deal = max(each.seq for each in events if isinstance(each.data, facts.HandDealt))
        dealt = replay(events[:deal])
    if not state.terms.staged and dealt.hand_number > len(state.scoresheet):
        raise unscored
    return Point(seat, dealt, [each.data for each in events[deal:]])


def _opening(point: Point, retry_of: Origin | None) -> Opening:
    dealt = point.dealt
    before = dealt.hands_dealt - 1
    return Opening(point.seat, dealt.dealt.dealer, dealt.scores, dealt.bags, before, retry_of)


def _cards(point: Point) -> dict[Seat, tuple[Card, ...]]:
    """Sorted, since the order in which they were dealt comes from a seed."""
    deck = point.dealt.rules.deck
    return {seat: tuple(deck.sorted(cards)) for seat, cards in point.dealt.dealt.cards.items()}


def _retried(old: Table, point: Point) -> Settings:
    was, origin = old.state.settings, Origin(str(old.game.pk), point.dealt.hand_number)
    opening, deals = _opening(point, origin), (_cards(point),)
    practice = Settings("practice", was.rules, was.bot_level, opening=opening, deals=deals)
    return replace(practice, partner_level=was.partner_level)


def _undone(point: Point) -> Settings:
    was = point.dealt.settings
    assert was.opening
    deals = (_cards(point), *was.deals[point.dealt.hand_number :])
    return replace(was, opening=_opening(point, was.opening.retry_of), deals=deals)


def _commands(point: Point, *, hide_passes: bool) -> Iterator[commands.Command]:
    since = _with_plain_passes(point) if hide_passes else point.since
    for fact in since:
        seat = getattr(fact, "seat", None)
        by: facts.By = "player" if seat == point.seat else "bot"
        match fact:
            case facts.HandSeen() if seat == point.seat:
                yield commands.Look(fact.seat)
            case facts.BidMade():
                yield commands.MakeBid(fact.seat, fact.bid, by=by)
            case facts.CardsPassed():
                yield commands.PassCards(fact.seat, fact.cards, by=by)
            case facts.CardPlayed():
                yield commands.PlayCard(fact.seat, fact.card, by=by)


def _with_plain_passes(point: Point) -> list[facts.Fact]:
    """The opponents' exchange, made again from what it changed.

    The play shows where each card ended up. It does not show which were passed and passed back,
    and while a game goes on that is still the opponents' secret.
    """
    ours = (point.seat, partner_of(point.seat))
    theirs = [f for f in point.since if isinstance(f, facts.CardsPassed) and f.seat not in ours]
    if not theirs:
        return point.since
    there, back = theirs
    deck, gone = point.dealt.rules.deck, set(there.cards) - set(back.cards)
    kept = deck.sorted(set(point.dealt.dealt.cards[there.seat]) - gone)
    bounced = kept[: len(there.cards) - len(gone)]
    plain: Mapping[facts.Fact, facts.Fact] = {
        there: replace_fields(there, cards=(*gone, *bounced)),
        back: replace_fields(back, cards=(*(set(back.cards) - set(there.cards)), *bounced)),
    }
    return [plain[each] if each in theirs else each for each in point.since]

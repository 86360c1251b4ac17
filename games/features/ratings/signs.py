"""The signs that a rated game was not played fairly. They only point, and staff decide."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import product
from typing import cast
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from common.db import write_transaction
from common.history import Change, because
from games.engine.evolve import evolve
from games.engine.facts import BidMade
from games.engine.seats import TEAMS, Seat, opponents_of, team_of
from games.engine.state import State
from games.engine.tricks import sure_tricks
from games.features.ratings.models import Flag, RatingChange, Sign
from games.models import Game, Sitter
from games.store import log

#: A bid is absurd this far above a rough count of the hand's winners.
OVERBID = 5
#: With the opponents ahead and this near the target, any gamble may be honest.
LAST_CHANCE = 70
RUN = 5
#: An account is new for this many rated games.
NEW_FOR = 3
MEETINGS = 6
#: Meetings are counted over this long, and the same thing is flagged once in it.
SPAN = timedelta(days=7)


def examine(game_id: UUID) -> None:
    game = Game.objects.filter(pk=game_id, rated=True, void=False).first()
    if game is None or game.ended_at is None:
        return
    near = Flag.objects.filter(ended_at__range=(game.ended_at - SPAN, game.ended_at + SPAN))
    flags = [*_thrown_hands(game)]
    for flag in (*_runs_over_new_accounts(game), *_repeated_meetings(game)):
        if not near.filter(sign=flag.sign, player=flag.player_id, opponent=flag.opponent_id):
            flags.append(flag)
    for flag in flags:
        flag.game, flag.ended_at = game, game.ended_at
    if flags:
        with write_transaction():
            # Held, so that the game is not made void between this and its flags.
            if Game.objects.select_for_update(no_key=True).filter(pk=game_id, void=False):
                Flag.objects.bulk_create(flags, ignore_conflicts=True)


def close(flags: QuerySet[Flag], reason: str = "") -> Change | None:
    with write_transaction():
        closed = flags.filter(closed_at=None).update(closed_at=timezone.now())
    return Change("Dismissed.", because(reason)) if closed else None


def _thrown_hands(game: Game) -> Iterator[Flag]:
    state = State()
    for event in log.events(game.pk):
        bid = event.data
        if isinstance(bid, BidMade) and bid.by == "player" and (words := absurdity(state, bid)):
            reason = f"In hand {state.hand_number}, {bid.seat.title()} {words}."
            player = UUID(state.present[bid.seat].player)
            yield Flag(sign=Sign.THROWN_HAND, player_id=player, reason=reason, seq=event.seq)
        state = evolve(state, event)


def absurdity(before: State, bid: BidMade) -> str | None:
    """Why nobody who wanted to win would make this bid."""
    assert before.hand is not None
    deck, cards = before.rules.deck, before.hand.cards[bid.seat]
    if bid.tricks == 0:
        hopeless = not bid.blind and deck.trumps[0] in cards
        return "bid Nil while holding the highest trump" if hopeless else None
    ours, theirs = (before.scores[team_of(seat)] for seat in (bid.seat, opponents_of(bid.seat)[0]))
    desperate = theirs > ours and theirs >= before.rules.target_score - LAST_CHANCE
    winners = sure_tricks(deck, cards)
    if bid.tricks - winners >= OVERBID and not desperate:
        return f"bid {bid.tricks} on a hand worth about {winners}"
    return None


def _runs_over_new_accounts(game: Game) -> Iterator[Flag]:
    rated = RatingChange.objects.filter(given_back=False, spared_with=None, game__void=False)
    for own in rated.filter(game=game, change__gt=0):
        run = list(
            rated.filter(player=own.player_id, rated_at__lte=own.rated_at).order_by("-rated_at")[
                :RUN
            ]
        )
        if len(run) < RUN or any(each.change <= 0 for each in run):
            continue
        beaten = rated.filter(game__in=[each.game_id for each in run], change__lt=0)
        if len({each.game_id for each in beaten if each.games <= NEW_FOR}) == RUN:
            reason = (
                f"{RUN} wins in a row, each over an account in its first {NEW_FOR} rated games."
            )
            yield Flag(sign=Sign.NEW_ACCOUNTS, player_id=own.player_id, reason=reason)


def _repeated_meetings(game: Game) -> Iterator[Flag]:
    """Partners may choose each other, so only opponents count. A game gets one such flag."""
    lately = Sitter.objects.filter(
        game__rated=True,
        game__void=False,
        opened_at__range=(game.created_at - SPAN, game.created_at),
    )
    players = dict(game.sitters.values_list("seat", "player"))
    teams = {
        player: {
            pk: team_of(cast(Seat, seat))
            for pk, seat in lately.filter(player=player).values_list("game", "seat")
        }
        for player in players.values()
    }
    for one, other in sorted(
        sorted(players[seat] for seat in pair) for pair in product(*TEAMS.values())
    ):
        met = sum(teams[other].get(pk, team) != team for pk, team in teams[one].items())
        fewest = min(len(teams[one]), len(teams[other]))
        if met >= MEETINGS and 2 * met > fewest:
            reason = f"Opponents in {met} rated games in a week, of the {fewest} that one played."
            yield Flag(sign=Sign.SAME_PEOPLE, player_id=one, opponent_id=other, reason=reason)
            return

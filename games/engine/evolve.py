"""Fold events into a state.

Nothing here validates or rescores: events are facts, so a rule fix cannot rewrite an old game.
"""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, TypeVar

from games.engine import facts
from games.engine.cards import SPADES
from games.engine.events import Event, plain
from games.engine.forfeits import UNLOGGED_FORFEIT_AFTER
from games.engine.passing import Pass, PassDue, passes_due
from games.engine.rules import Play
from games.engine.seats import SEATS, Seat, left_of
from games.engine.settings import Settings
from games.engine.state import Hand, PlayedHand, Reservation, Sitter, State

#: The fields of the state that an event changes.
Changes = dict[str, Any]
Frozen = TypeVar("Frozen", State, Hand, Sitter, Settings)


def evolve(state: State, event: Event) -> State:
    return _with(state, version=event.seq, at=event.at, **_changes(state, event))


def replay(events: Iterable[Event], start: State | None = None) -> State:
    return reduce(evolve, events, start or State())


def _changes(state: State, event: Event) -> Changes:
    seq, at, fact = event
    match fact:
        case facts.CardPlayed():
            return _moved(state, fact, at) | _card_played(state, fact)
        case facts.TrickWon(winner):
            return _trick_won(state, winner)
        case facts.BidMade():
            return _moved(state, fact, at) | _bid_made(state, fact)
        case facts.CardsPassed():
            return _moved(state, fact, at) | _cards_passed(state, fact)
        case facts.HandSeen(seat):
            return {"hand": _with(state.dealt, seen=(*state.dealt.seen, seat))}
        case facts.HandDealt():
            return _hand_dealt(state, fact, seq, at)
        case facts.HandScored():
            row = {name: value for name, value in plain(fact).items() if name != "seed"}
            return {"scoresheet": (*state.scoresheet, row)}
        case facts.GameCreated():
            first_deal = {"next_dealer": fact.first_dealer, "next_seed": fact.seed}
            return {"settings": fact.settings, "created_at": at, **first_deal}
        case facts.SeatTaken(seat, player):
            return _seat_taken(state, Sitter(seat, player, from_seq=seq))
        case facts.SeatReserved(seat, player):
            return {"reserved": {**state.reserved, seat: Reservation(player, seq)}}
        case facts.SeatFreed(seat):
            return _seat_freed(state, seat)
        case facts.SeatReady(seat):
            return _sitter(state, seat, ready=True)
        case facts.GameStarted():
            return {}
        case facts.Said(seat):
            player = state.present[seat].player
            return {"phrases": {**state.phrases, player: state.phrases.get(player, 0) + 1}}
        case facts.SeatAway(seat):
            return _sitter(state, seat, away=True, away_seq=seq)
        case facts.SeatBack(seat):
            return _seat_back(state, seat, at)
        case facts.SeatLeft(seat):
            gave_up_seq = state.present[seat].gave_up_seq or seq
            leaving = {"until_seq": seq, "left_at": at, "gave_up_seq": gave_up_seq}
            return _sitter(state, seat, away=False, **leaving)
        case facts.SeatForfeited(seat, why):
            return {"forfeits": {**state.forfeits, seat: why}}
        case facts.Claimed(seat=seat):
            return {"person_moved_at": at} | _sitter(state, seat, timeouts=0, has_moved=True)
        case facts.ConcessionOffered(seat):
            return {"conceding": (*state.conceding, seat)}
        case facts.LockChanged(locked):
            return {"locked": locked}
        case facts.DeckCut(seat, text):
            return {"cuts": {**state.cuts, seat: text}}
        case facts.ClockRestarted():
            return {"turn_started_at": at}
        case facts.PaceChanged(pace):
            settings = _with(state.settings, pace=pace)
            return {"settings": settings, "pace_changes": state.pace_changes + 1}
        case facts.GameFinished(winner, reason):
            return {"status": "finished", "paused": False, "winner": winner, "end_reason": reason}
        case facts.GameAbandoned(_, reason):
            return {"status": "abandoned", "paused": False, "end_reason": reason}
    raise NotImplementedError(f"`evolve` has no case for {event.type}.")


def _seat_taken(state: State, sitter: Sitter) -> Changes:
    # One who moves to another seat keeps their place in the order, and so stays host.
    staying = [each.player if each.until_seq is None else None for each in state.sitters]
    place = staying.index(sitter.player) if sitter.player in staying else len(staying)
    sitters = (*state.sitters[:place], sitter, *state.sitters[place:])
    return {"sitters": sitters, "reserved": _without(state.reserved, sitter.seat)}


def _seat_freed(state: State, seat: Seat) -> Changes:
    if seat in state.reserved:
        return {"reserved": _without(state.reserved, seat)}
    return {"sitters": tuple(each for each in state.sitters if each.seat != seat)}


def _without(reserved: Mapping[Seat, Reservation], seat: Seat) -> dict[Seat, Reservation]:
    return {each: reservation for each, reservation in reserved.items() if each != seat}


def _seat_back(state: State, seat: Seat, at: int) -> Changes:
    changes = _sitter(state, seat, away=False, timeouts=0) | {"paused": False}
    if state.paused or state.to_move == seat:
        changes["turn_started_at"] = at
    return changes


def _hand_dealt(state: State, fact: facts.HandDealt, seq: int, at: int) -> Changes:
    hand = Hand(
        number=fact.hand_number,
        dealer=fact.dealer,
        dealt_seq=seq,
        seed=state.next_seed,
        cards={seat: fact.hands[seat] for seat in SEATS},
        to_move=left_of(fact.dealer),
    )
    away = [sitter.away for sitter in state.present.values()]
    return {
        "status": "active",
        "paused": bool(away) and all(away),
        "hand": hand,
        "last_hand": state.hand and _as_played(state.hand),
        "next_dealer": left_of(hand.dealer),
        "next_seed": fact.next_seed,
        "cuts": {},
        "conceding": (),
        "phrases": {},
        "pace_changes": 0,
        "turn_started_at": at,
        "person_moved_at": state.person_moved_at or at,
    }


def _as_played(hand: Hand) -> PlayedHand:
    cards = " ".join(play.card for play in hand.played)
    return PlayedHand(hand.dealer, tuple(hand.bids.values()), cards)


def _bid_made(state: State, fact: facts.BidMade) -> Changes:
    bids = {**state.dealt.bids, fact.seat: fact.bid}
    hand = _with(state.dealt, bids=bids, to_move=left_of(fact.seat))
    if len(bids) == len(SEATS):
        hand = _pass_or_play(hand, passes_due(state.rules, bids))
    return {"hand": hand}


def _cards_passed(state: State, fact: facts.CardsPassed) -> Changes:
    hand, seat = state.dealt, fact.seat
    kept = tuple(card for card in hand.cards[seat] if card not in fact.cards)
    cards = {**hand.cards, seat: kept, fact.to: hand.cards[fact.to] + fact.cards}
    hand = _with(hand, cards=cards, passes=(*hand.passes, Pass(seat, fact.cards)))
    return {"hand": _pass_or_play(hand, hand.passes_due[1:])}


def _pass_or_play(hand: Hand, due: tuple[PassDue, ...]) -> Hand:
    if due:
        return _with(hand, phase="passing", passes_due=due, to_move=due[0].seat)
    return _with(hand, phase="playing", passes_due=(), to_move=left_of(hand.dealer))


def _card_played(state: State, fact: facts.CardPlayed) -> Changes:
    hand, seat, card = state.dealt, fact.seat, fact.card
    hand = _with(
        hand,
        cards={**hand.cards, seat: tuple(held for held in hand.cards[seat] if held != card)},
        trick=(*hand.trick, Play(seat, card)),
        to_move=left_of(seat),
        spades_broken=hand.spades_broken or state.rules.deck.suit[card] == SPADES,
    )
    return {"hand": hand}


def _trick_won(state: State, winner: Seat) -> Changes:
    hand = state.dealt
    cards = [play._asdict() for play in hand.trick]
    return {
        "last_trick": {"hand_number": hand.number, "cards": cards, "winner": winner},
        "hand": _with(
            hand,
            played=hand.played + hand.trick,
            trick=(),
            tricks_won={**hand.tricks_won, winner: hand.tricks_won[winner] + 1},
            to_move=winner,
        ),
    }


def _moved(state: State, move: facts.MoveMade, at: int) -> Changes:
    changes: Changes = {"turn_number": move.turn + 1, "turn_started_at": at}
    if move.by == "player":
        changes["person_moved_at"] = at
        return changes | _sitter(state, move.seat, timeouts=0, has_moved=True)
    if move.by in ("bot", "claim"):
        return changes
    sitter = state.present[move.seat]
    timeouts, missed = sitter.timeouts + (move.by == "timeout"), sitter.moves_missed + 1
    gave_up_seq = sitter.gave_up_seq or (state.version + 1) * (missed >= UNLOGGED_FORFEIT_AFTER)
    counts = {"timeouts": timeouts, "moves_missed": missed, "gave_up_seq": gave_up_seq}
    return changes | _sitter(state, move.seat, **counts)


def _sitter(state: State, seat: Seat, **changes: Any) -> Changes:
    """Change the person who has `seat` now."""
    old = state.present[seat]
    new = _with(old, **changes)
    return {"sitters": tuple(new if each is old else each for each in state.sitters)}


def _with(old: Frozen, **changes: Any) -> Frozen:
    """`dataclasses.replace` without its `__init__`, which would be most of a replay's time."""
    new = object.__new__(type(old))
    vars(new).update(vars(old), **changes)
    return new

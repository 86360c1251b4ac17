"""Decide who sits where: sitting down, dropping in, starting, coming back and leaving."""

from games.engine import commands, facts
from games.engine.commands import Refusal
from games.engine.draft import Draft
from games.engine.forfeits import is_covered
from games.engine.seats import SEATS, Seat
from games.engine.state import Sitter, State


def take_seat(draft: Draft, command: commands.TakeSeat) -> None:
    state, seat = draft.state, command.seat
    if state.status != "waiting":
        raise Refusal("wrong_phase", "This game has already started.")
    old_seat = state.seat_of(command.player)
    if not state.terms.open_seating and (seat in state.present or old_seat):
        raise Refusal("seat_held", "That seat is taken, or that player has one already.")
    if old_seat == seat:
        return
    if old_seat:
        check_seats_change(state)
    _check_free(state, seat)
    draft.add(facts.SeatTaken(seat, command.player))
    if old_seat:
        draft.add(facts.SeatFreed(old_seat))
    full = all(each in draft.state.present for each in state.terms.seats)
    if full and not state.settings.ready_seconds:
        _deal_first_hand(draft)


def reserve_seat(draft: Draft, command: commands.ReserveSeat) -> None:
    state, player = draft.state, command.player
    check_seats_change(state)
    if state.status != "active" or not state.terms.open_seating or state.settings.rated:
        raise Refusal("wrong_phase", "Only an unrated table that is in play can be dropped in on.")
    if state.seat_of(player) or state.reservation_of(player):
        raise Refusal("seat_taken", "That player has a seat here already.")
    _check_free(state, command.seat)
    if command.seat not in (allowed := seats_open_to(state, player)):
        raise Refusal(
            "forbidden",
            f"You may come back only to your own seat, {allowed[0].title()}.",
            "own_seat_only",
            seat=allowed[0],
        )
    draft.add(facts.SeatReserved(command.seat, player))


def free_seat(draft: Draft, command: commands.FreeSeat) -> None:
    state = draft.state
    check_seats_change(state)
    if command.seat not in state.reserved:
        if state.status != "waiting" or not state.terms.open_seating:
            raise Refusal("wrong_phase", "Only a table that is waiting has seats to free.")
        check_present(state, command.seat)
    draft.add(facts.SeatFreed(command.seat))
    if not draft.state.present:
        draft.abandon("everyone_left")


def start(draft: Draft, command: commands.Start) -> None:
    bots_alone = draft.state.terms.bots_alone and not draft.state.sitters
    if not (draft.state.terms.open_seating or bots_alone):
        raise Refusal("wrong_phase", "Only a table waits to be started.")
    if draft.state.status == "waiting":
        if draft.state.settings.ready_seconds:
            raise Refusal("wrong_phase", "This table starts once its people are ready.")
        _deal_first_hand(draft)


def ready(draft: Draft, command: commands.Ready) -> None:
    state = draft.state
    check_present(state, command.seat)
    if state.status != "waiting" or state.present[command.seat].ready:
        return
    if not state.settings.ready_seconds:
        raise Refusal("wrong_phase", "Only an arranged table asks its people to be ready.")
    draft.add(facts.SeatReady(command.seat))
    if all(sitter.ready for sitter in draft.state.sitters):
        _deal_first_hand(draft)


def resume(draft: Draft, command: commands.Resume) -> None:
    check_present(draft.state, command.seat)
    if draft.state.present[command.seat].away:
        draft.add(facts.SeatBack(command.seat))


def leave(draft: Draft, command: commands.Leave) -> None:
    check_present(draft.state, command.seat)
    if draft.state.status == "waiting" and draft.state.settings.arranged:
        draft.add(facts.SeatLeft(command.seat))
        draft.abandon("no_show")  # the others would wait for nothing
        return
    if draft.state.status == "waiting" and draft.state.terms.open_seating:
        free_seat(draft, commands.FreeSeat(command.seat))
        return
    draft.add(facts.SeatLeft(command.seat))
    if not is_covered(draft.state, command.seat):
        draft.forfeit(command.seat, "left")
    if is_no_show(draft.state):
        draft.abandon("no_show")
    elif not draft.state.present:
        draft.abandon("everyone_left")
    else:
        draft.finish_if_team_is_gone(command.seat)
        draft.finish_if_conceded(command.seat)


def change_lock(draft: Draft, command: commands.ChangeLock) -> None:
    if not (draft.state.terms.open_seating and draft.state.settings.hosted):
        raise Refusal("forbidden", "Only a table with a code can be locked.", "no_code")
    if command.locked != draft.state.locked:
        draft.add(facts.LockChanged(command.locked))


def seats_open_to(state: State, player: str) -> tuple[Seat, ...]:
    """Free or not. One who has seen a seat's cards never gets another's."""
    return tuple(each.seat for each in state.sitters if each.player == player)[:1] or SEATS


def is_free(state: State, seat: Seat) -> bool:
    return seat not in state.holders


def is_no_show(state: State, *, own_cards: int = 0) -> bool:
    """Whether a rated game has had no card played, besides `own_cards` by the one at fault."""
    hand = state.hand
    if hand is None or not state.settings.rated:
        return False
    return hand.number == 1 and len(hand.played) + len(hand.trick) <= own_cards


def came(state: State, sitter: Sitter) -> bool:
    """Whether there was a sign of this person, or at least none that they stayed away."""
    if state.settings.ready_seconds:
        return sitter.ready
    return state.settings.hosted or sitter.has_moved or not sitter.moves_missed


def check_seats_change(state: State) -> None:
    if state.settings.arranged:
        raise Refusal("forbidden", "The seats at this table were arranged.", "seats_fixed")


def check_dealt(state: State) -> None:
    if state.hand is None:
        raise Refusal("wrong_phase", "No cards are dealt until the game starts.")


def check_present(state: State, seat: Seat) -> None:
    if seat not in state.present:
        raise Refusal("forbidden", f"No person sits {seat.title()}.", "watching")


def _check_free(state: State, seat: Seat) -> None:
    if not is_free(state, seat):
        how = "taken" if seat in state.present else "reserved"
        raise Refusal("seat_taken", f"{seat.title()} is {how}.")


def _deal_first_hand(draft: Draft) -> None:
    if draft.state.terms.open_seating or not draft.state.sitters:
        draft.add(facts.GameStarted())
    draft.deal()

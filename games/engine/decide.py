"""Turn a command into events, or refuse it. One function a command, guards first."""

import re
from collections.abc import Callable
from typing import Any

from games.engine import commands, facts
from games.engine.bidding import legal_bids, why_no_blind_nil
from games.engine.cards import SUIT_NAMES, Card
from games.engine.clock import turn_deadline
from games.engine.codec import encode_rules
from games.engine.commands import Command, Move, Refusal
from games.engine.deal import Chance, commitment
from games.engine.draft import Draft
from games.engine.events import Event
from games.engine.forms import CUT_TEXT
from games.engine.rules import TRICKS_PER_HAND
from games.engine.seats import SEATS, Seat, partner_of
from games.engine.settings import SEATINGS
from games.engine.state import Phase, State
from games.engine.tricks import legal_cards, winning_play

TIMEOUTS_UNTIL_AWAY = 2
_NEEDS = {"bidding": "a bid", "passing": "a pass", "playing": "a card"}


def decide(state: State, command: Command, *, at: int, chance: Chance) -> list[Event]:
    """The events that `command` causes at time `at`; none if it would change nothing.

    Raises Refusal if the command is not allowed.
    """
    return perform(state, command, at=at, chance=chance)[0]


def perform(
    state: State, command: Command, *, at: int, chance: Chance
) -> tuple[list[Event], State]:
    """`decide`, and with its events the state that they lead to."""
    if state.over:
        raise Refusal("game_over", f"This game is over: it was {state.status}.")
    # No two commands share a time, so the log shows where each ends even if a clock steps back.
    draft = Draft(state, max(at, state.at + 1), chance)
    _DECIDERS[type(command)](draft, command)
    return draft.events, draft.state


def _create_game(draft: Draft, command: commands.CreateGame) -> None:
    if draft.state.version:
        raise Refusal("wrong_phase", "This game has already been created.")
    settings, seed = command.settings, draft.chance.seed()
    rules_version, rules = encode_rules(settings.rules)
    draft.add(
        facts.GameCreated(
            mode=settings.mode,
            rules=rules,
            rules_version=rules_version,
            bot_level=settings.bot_level,
            pace=settings.pace,
            turn_seconds=settings.turn_seconds,
            first_dealer=command.first_dealer,
            commitment=commitment(seed),
            seed=seed,
            salt=draft.chance.salt(),
        )
    )


def _take_seat(draft: Draft, command: commands.TakeSeat) -> None:
    state = draft.state
    if state.status != "waiting":
        raise Refusal("wrong_phase", "This game has already started.")
    if command.seat in state.people or state.seat_of(command.player):
        raise Refusal("seat_held", "That seat is taken, or that player has one already.")
    draft.add(facts.SeatTaken(command.seat, command.player))
    if all(seat in draft.state.people for seat in SEATINGS[state.settings.mode]):
        draft.deal()


def _look(draft: Draft, command: commands.Look) -> None:
    _check_hand_number(draft.state, command.hand_number)
    _check_dealt(draft.state)
    _check_present(draft.state, command.seat)
    draft.turn_up(command.seat)


def _make_bid(draft: Draft, command: commands.MakeBid) -> None:
    _check_move(draft, command, "bidding")
    seat, bid = command.seat, command.bid
    if not 0 <= bid.tricks <= TRICKS_PER_HAND or (bid.blind and not bid.nil):
        raise Refusal("invalid", "A bid is 1 to 13 tricks, Nil or Blind Nil.")
    if bid.blind:
        _check_blind_nil(draft, command)
    _check_bid(draft.state, seat, bid.tricks)

    _welcome_back(draft, command)
    if not bid.blind:
        draft.turn_up(seat)
    draft.add(facts.BidMade(draft.state.turn_number, seat, bid.tricks, bid.blind, command.by))
    draft.turn_up(seat)
    _count_timeouts(draft, command)


def _pass_cards(draft: Draft, command: commands.PassCards) -> None:
    _check_move(draft, command, "passing")
    seat, size = command.seat, draft.hand.passes_due[0].size
    if not len(command.cards) == len(set(command.cards)) == size:
        cards = "1 card" if size == 1 else f"{size} different cards"
        raise Refusal("wrong_pass_count", f"You must pass exactly {cards}.")
    for card in command.cards:
        _check_held(draft, seat, card)

    _welcome_back(draft, command)
    in_order = tuple(draft.state.rules.deck.sorted(command.cards))
    turn, to, salt = draft.state.turn_number, partner_of(seat), draft.chance.salt()
    draft.add(facts.CardsPassed(turn, seat, to, command.by, in_order, salt))
    _count_timeouts(draft, command)


def _play_card(draft: Draft, command: commands.PlayCard) -> None:
    _check_move(draft, command, "playing")
    seat, card = command.seat, command.card
    _check_card(draft, seat, card)

    _welcome_back(draft, command)
    draft.add(facts.CardPlayed(draft.state.turn_number, seat, card, command.by))
    if len(draft.hand.trick) == len(SEATS):
        draft.add(facts.TrickWon(winning_play(draft.state.rules.deck, draft.hand.trick).seat))
    _count_timeouts(draft, command)
    if not any(draft.hand.cards.values()):
        draft.finish_hand()


def _cut(draft: Draft, command: commands.Cut) -> None:
    _check_hand_number(draft.state, command.hand_number)
    _check_present(draft.state, command.seat)
    if command.seat in draft.state.cuts:
        raise Refusal("already_cut", "You have already cut the next deal.")
    if not re.fullmatch(CUT_TEXT, command.text):
        raise Refusal("invalid", "A cut is 1 to 64 lower-case hex digits.")
    draft.add(facts.DeckCut(command.seat, command.text))


def _change_pace(draft: Draft, command: commands.ChangePace) -> None:
    if command.pace != draft.state.settings.pace:
        draft.add(facts.PaceChanged(command.pace))


def _resume(draft: Draft, command: commands.Resume) -> None:
    _check_present(draft.state, command.seat)
    if draft.state.present[command.seat].away:
        draft.add(facts.SeatBack(command.seat))


def _leave(draft: Draft, command: commands.Leave) -> None:
    _check_present(draft.state, command.seat)
    draft.add(facts.SeatLeft(command.seat))
    if not draft.state.present:
        draft.abandon("everyone_left")


def _restart_clock(draft: Draft, command: commands.RestartClock) -> None:
    if turn_deadline(draft.state) is None:
        raise Refusal("wrong_phase", "No clock is running.")
    draft.add(facts.ClockRestarted(draft.state.turn_number, draft.hand.to_move))


def _abandon(draft: Draft, command: commands.Abandon) -> None:
    draft.abandon(command.reason)


def _welcome_back(draft: Draft, move: Move) -> None:
    if move.by == "player":
        _resume(draft, commands.Resume(move.seat))


def _count_timeouts(draft: Draft, move: Move) -> None:
    if move.by == "timeout" and draft.state.present[move.seat].timeouts >= TIMEOUTS_UNTIL_AWAY:
        draft.add(facts.SeatAway(move.seat))


def _check_move(draft: Draft, move: Move, phase: Phase) -> None:
    state = draft.state
    if move.turn not in (None, state.turn_number):
        raise Refusal("stale_turn", f"The game is at turn {state.turn_number}, not {move.turn}.")
    _check_dealt(state)
    if draft.hand.phase != phase:
        waiting_for = _NEEDS[draft.hand.phase]
        raise Refusal("wrong_phase", f"The table is {draft.hand.phase}: it needs {waiting_for}.")
    if move.seat != state.to_move:
        raise Refusal("not_your_turn", f"It is {draft.hand.to_move.title()}'s turn.")
    if move.by == "player":
        _check_present(state, move.seat)
    elif move.by != state.stand_in(move.seat) or state.paused:
        raise Refusal("not_your_turn", f"{move.seat.title()} cannot be moved by '{move.by}' now.")


def _check_blind_nil(draft: Draft, command: commands.MakeBid) -> None:
    if why := why_no_blind_nil(draft.state, command.seat):
        raise Refusal("blind_nil_unavailable", why)
    if command.by in ("timeout", "away"):
        raise Refusal("blind_nil_unavailable", "The server never bids Blind Nil for a person.")


def _check_bid(state: State, seat: Seat, tricks: int) -> None:
    legal = legal_bids(state, seat)
    if tricks not in legal:
        numbers = [str(each) for each in legal if each]
        span = [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 1 else numbers
        choices = " or ".join(["Nil"] * (0 in legal) + span)
        raise Refusal("bid_not_allowed", f"By this table's rules you may bid only {choices}.")


def _check_held(draft: Draft, seat: Seat, card: Card) -> None:
    if card not in draft.hand.cards[seat]:
        raise Refusal("card_not_held", f"You do not hold {card}.")


def _check_card(draft: Draft, seat: Seat, card: Card) -> None:
    hand, deck = draft.hand, draft.state.rules.deck
    _check_held(draft, seat, card)
    trick = [play.card for play in hand.trick]
    if card in legal_cards(deck, hand.cards[seat], trick, draft.state.may_lead_spades):
        return
    if trick:
        suit = SUIT_NAMES[deck.suit[trick[0]]]
        raise Refusal("must_follow_suit", f"You hold {suit}, so you must follow suit.")
    raise Refusal("spades_not_broken", f"{card} is a spade, and spades are not broken yet.")


def _check_dealt(state: State) -> None:
    if state.hand is None:
        raise Refusal("wrong_phase", "No cards are dealt until the partner sits down.")


def _check_hand_number(state: State, number: int | None) -> None:
    if number not in (None, state.hand_number):
        raise Refusal("stale_turn", f"The game is at hand {state.hand_number}, not {number}.")


def _check_present(state: State, seat: Seat) -> None:
    if seat not in state.present:
        raise Refusal("forbidden", f"No person sits {seat.title()}.")


_DECIDERS: dict[type, Callable[[Draft, Any], None]] = {
    commands.CreateGame: _create_game,
    commands.TakeSeat: _take_seat,
    commands.Look: _look,
    commands.MakeBid: _make_bid,
    commands.PassCards: _pass_cards,
    commands.PlayCard: _play_card,
    commands.Cut: _cut,
    commands.ChangePace: _change_pace,
    commands.Resume: _resume,
    commands.Leave: _leave,
    commands.RestartClock: _restart_clock,
    commands.Abandon: _abandon,
}

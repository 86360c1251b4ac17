"""Turn a command into events, or refuse it. One function a command, guards first."""

import re
from collections.abc import Callable
from typing import Any

from games.engine import commands, facts, moves, seating
from games.engine.clock import turn_deadline
from games.engine.codec import encode_rules
from games.engine.commands import Command, Refusal
from games.engine.deal import Chance, commitment
from games.engine.draft import Draft
from games.engine.events import Event
from games.engine.forfeits import first_away
from games.engine.forms import CUT_TEXT
from games.engine.shortcuts import why_no_concession
from games.engine.state import State


def decide(state: State, command: Command, *, at: int, chance: Chance) -> tuple[list[Event], State]:
    """The events that `command` causes at time `at`, if any, and the state that they lead to.

    Raises Refusal if the command is not allowed.
    """
    if state.over:
        raise Refusal("game_over", f"This game is over: it was {state.status}.")
    # No two commands share a time, so the log shows where each ends even if a clock steps back.
    draft = Draft(state, max(at, state.at + 1), chance)
    _DECIDERS[type(command)](draft, command)
    return draft.events, draft.state


def _create_game(draft: Draft, command: commands.CreateGame) -> None:
    if draft.state.version:
        raise Refusal("wrong_phase", "This game has already been created.")
    settings, seed = command.settings, command.seed or draft.chance.seed()
    rules_version, rules = encode_rules(settings.rules)
    chosen: dict[str, Any] = vars(settings) | {"rules": rules}
    created = facts.GameCreated(
        **chosen,
        rules_version=rules_version,
        first_dealer=command.first_dealer,
        commitment=commitment(seed),
        seed=seed,
        salt=draft.chance.salt(),
    )
    draft.add(created)


def _look(draft: Draft, command: commands.Look) -> None:
    _check_hand_number(draft.state, command.hand_number)
    seating.check_dealt(draft.state)
    seating.check_present(draft.state, command.seat)
    draft.turn_up(command.seat)


def _cut(draft: Draft, command: commands.Cut) -> None:
    _check_hand_number(draft.state, command.hand_number)
    seating.check_present(draft.state, command.seat)
    if not draft.state.terms.may_cut:
        raise Refusal(
            "forbidden", "This hand is dealt alike to everyone, so nobody cuts.", "shared_deal"
        )
    if command.seat in draft.state.cuts:
        raise Refusal("already_cut", "You have already cut the next deal.")
    if not re.fullmatch(CUT_TEXT, command.text):
        raise Refusal("invalid", "A cut is 1 to 64 lower-case hex digits.")
    draft.add(facts.DeckCut(command.seat, command.text))


def _concede(draft: Draft, command: commands.Concede) -> None:
    _check_hand_number(draft.state, command.hand_number)
    seating.check_present(draft.state, command.seat)
    if refusal := why_no_concession(draft.state):
        raise refusal
    if command.seat not in draft.state.conceding:
        draft.add(facts.ConcessionOffered(command.seat))
        draft.finish_if_conceded(command.seat)


def _say(draft: Draft, command: commands.Say) -> None:
    state = draft.state
    seating.check_present(state, command.seat)
    if len(state.present) < 2:
        raise Refusal("forbidden", "Nobody else is at this table to hear it.", "alone")
    most = state.policy.phrases_a_hand
    if state.phrases.get(state.present[command.seat].player, 0) >= most:
        raise Refusal(
            "limit_reached",
            f"The limit is {most} phrases in one hand.",
            "over_limit",
            what="phrases in one hand",
            most=most,
            seconds=None,
        )
    draft.add(facts.Said(command.seat, command.phrase))


def _change_pace(draft: Draft, command: commands.ChangePace) -> None:
    if command.pace != draft.state.settings.pace:
        draft.add(facts.PaceChanged(command.pace))


def _restart_clock(draft: Draft, command: commands.RestartClock) -> None:
    if turn_deadline(draft.state) is None:
        raise Refusal("wrong_phase", "No clock is running.")
    draft.add(facts.ClockRestarted(draft.state.turn_number, draft.hand.to_move))


def _abandon(draft: Draft, command: commands.Abandon) -> None:
    seat = first_away(draft.state) if command.reason == "idle" else None
    if seat and seat not in draft.state.forfeits:
        draft.forfeit(seat, "idle")
        draft.finish_if_team_is_gone(seat)
    if not draft.state.over:
        draft.abandon(command.reason)


def _check_hand_number(state: State, number: int | None) -> None:
    if number not in (None, state.hand_number):
        raise Refusal("stale_turn", f"The game is at hand {state.hand_number}, not {number}.")


_DECIDERS: dict[type, Callable[[Draft, Any], None]] = {
    commands.CreateGame: _create_game,
    commands.TakeSeat: seating.take_seat,
    commands.ReserveSeat: seating.reserve_seat,
    commands.FreeSeat: seating.free_seat,
    commands.Start: seating.start,
    commands.Ready: seating.ready,
    commands.ChangeLock: seating.change_lock,
    commands.Say: _say,
    commands.Look: _look,
    commands.MakeBid: moves.make_bid,
    commands.PassCards: moves.pass_cards,
    commands.PlayCard: moves.play_card,
    commands.Claim: moves.claim,
    commands.Concede: _concede,
    commands.Cut: _cut,
    commands.ChangePace: _change_pace,
    commands.Resume: seating.resume,
    commands.Leave: seating.leave,
    commands.RestartClock: _restart_clock,
    commands.Abandon: _abandon,
}

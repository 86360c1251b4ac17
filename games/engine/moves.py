"""Decide a bid, a pass, a card or a claim. One function a command, guards first."""

from games.engine import commands, facts, seating
from games.engine.bidding import legal_bids, list_bids, why_no_blind_nil
from games.engine.cards import Card
from games.engine.commands import Move, Refusal
from games.engine.draft import Draft
from games.engine.forfeits import moves_to_forfeit
from games.engine.rules import TRICKS_PER_HAND
from games.engine.seats import SEATS, Seat, partner_of
from games.engine.shortcuts import can_claim
from games.engine.state import Phase, State
from games.engine.tricks import demand_on, legal_cards, winning_play

_NEEDS = {"bidding": "a bid", "passing": "a pass", "playing": "a card"}


def make_bid(draft: Draft, command: commands.MakeBid) -> None:
    _check_move(draft, command, "bidding")
    seat, bid = command.seat, command.bid
    if not 0 <= bid.tricks <= TRICKS_PER_HAND or (bid.blind and not bid.nil):
        raise Refusal("invalid", "A bid is 1 to 13 tricks, Nil or Blind Nil.")
    if bid.blind:
        _check_blind_nil(draft, command)
    _check_bid(draft.state, seat, bid.tricks)

    _welcome_back(draft, command)
    has_looked = seat in draft.hand.seen
    if not bid.blind:
        draft.turn_up(seat)
    draft.add(facts.BidMade(draft.state.turn_number, seat, bid.tricks, bid.blind, command.by))
    draft.turn_up(seat)
    _count_missed(draft, command, has_looked=has_looked)


def pass_cards(draft: Draft, command: commands.PassCards) -> None:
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
    _count_missed(draft, command)


def play_card(draft: Draft, command: commands.PlayCard) -> None:
    _check_move(draft, command, "playing")
    seat, card = command.seat, command.card
    _check_card(draft, seat, card)

    _welcome_back(draft, command)
    _lay(draft, card, command.by)
    _count_missed(draft, command)
    if not (draft.state.over or any(draft.hand.cards.values())):
        draft.finish_hand()


def claim(draft: Draft, command: commands.Claim) -> None:
    seat = command.seat
    _check_move(draft, as_a_card := commands.PlayCard(seat, "", command.turn), "playing")
    if not can_claim(draft.state, seat):
        detail = "You can claim only on lead, with two cards or more, when no trick can be lost."
        raise Refusal("claim_not_certain", detail)

    _welcome_back(draft, as_a_card)
    draft.add(facts.Claimed(draft.state.turn_number, seat))
    rules = draft.state.rules
    while held := draft.hand.cards[draft.hand.to_move]:
        # The claimer leads trumps first and from the top, and the others follow low.
        trick = [play.card for play in draft.hand.trick]
        legal = legal_cards(rules, rules.deck.sorted(held), trick, draft.hand.spades_broken)
        _lay(draft, legal[-1 if trick else 0], "claim")
    draft.finish_hand()


def _lay(draft: Draft, card: Card, by: facts.By) -> None:
    draft.add(facts.CardPlayed(draft.state.turn_number, draft.hand.to_move, card, by))
    if len(draft.hand.trick) == len(SEATS):
        draft.add(facts.TrickWon(winning_play(draft.state.rules.deck, draft.hand.trick).seat))


def _welcome_back(draft: Draft, move: Move) -> None:
    if move.by == "player":
        seating.resume(draft, commands.Resume(move.seat))


def _count_missed(draft: Draft, move: Move, *, has_looked: bool = True) -> None:
    """What follows from a move that the server made for a person."""
    if move.by not in ("timeout", "away"):
        return
    seat = move.seat
    if seating.is_no_show(draft.state, own_cards=isinstance(move, commands.PlayCard)):
        draft.forfeit(seat, "timed_out" if has_looked else "never_came")
        draft.abandon("no_show")
        return
    in_a_row = draft.state.present[seat].timeouts
    if move.by == "timeout" and in_a_row >= draft.state.policy.timeouts_until_away:
        draft.add(facts.SeatAway(seat))
    if moves_to_forfeit(draft.state, seat) == 0:
        draft.forfeit(seat, "missed_moves")
        draft.finish_if_team_is_gone(seat)


def _check_move(draft: Draft, move: Move, phase: Phase) -> None:
    state = draft.state
    if move.turn not in (None, state.turn_number):
        raise Refusal("stale_turn", f"The game is at turn {state.turn_number}, not {move.turn}.")
    seating.check_dealt(state)
    if draft.hand.phase != phase:
        waiting_for = _NEEDS[draft.hand.phase]
        raise Refusal("wrong_phase", f"The table is {draft.hand.phase}: it needs {waiting_for}.")
    if move.seat != state.to_move:
        raise Refusal("not_your_turn", f"It is {draft.hand.to_move.title()}'s turn.")
    if move.by == "player":
        seating.check_present(state, move.seat)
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
        choices = list_bids(legal)
        raise Refusal("bid_not_allowed", f"By this table's rules you may bid only {choices}.")


def _check_held(draft: Draft, seat: Seat, card: Card) -> None:
    if card not in draft.hand.cards[seat]:
        raise Refusal("card_not_held", f"You do not hold {card}.")


def _check_card(draft: Draft, seat: Seat, card: Card) -> None:
    hand = draft.hand
    _check_held(draft, seat, card)
    trick = [play.card for play in hand.trick]
    demand = demand_on(draft.state.rules, hand.cards[seat], trick, hand.spades_broken)
    if card not in demand.cards:
        raise Refusal(demand.code, demand.detail)

"""Replay a written position through the engine, and refuse one that no game could reach."""

from collections.abc import Iterable
from dataclasses import replace

from games.bots.advice.positions.form import BadPosition, Written
from games.bots.advice.positions.holdings import check_holdings, shown_voids
from games.engine import facts
from games.engine.bidding import allowed_bids, is_dealt_face_down, list_bids, why_no_blind_nil
from games.engine.cards import Card
from games.engine.events import Event
from games.engine.evolve import evolve
from games.engine.scoring import ending
from games.engine.seats import SEATS, TEAMS, Seat, left_of, partner_of, team_of
from games.engine.settings import Settings
from games.engine.state import Hand, State
from games.engine.tricks import winning_play
from games.engine.view import SeatView, seat_view

_VERBS = {"bidding": "bid", "passing": "pass", "playing": "play"}


def view_of(written: Written) -> SeatView:
    """What the seat on turn would see at a real table. Raises `BadPosition`."""
    return replace(_replayed(written), scoresheet=written.scoresheet)


def _replayed(written: Written) -> SeatView:
    _check_score(written)
    _check_last_hand(written)
    state = _after_cards(
        _after_passes(_after_bids(_at_the_deal(written), written), written), written
    )
    hand, seat = state.dealt, written.seat
    if hand.to_move != seat:
        turn = f"{hand.to_move.title()}'s turn to {_VERBS[hand.phase]}"
        raise BadPosition(f"It is {turn}, not {seat.title()}'s.")
    if written.cards is None:
        if hand.phase != "bidding" or not is_dealt_face_down(state, seat):
            raise BadPosition(f"`cards` is null, but {seat.title()}'s cards are face up here.")
        return seat_view(state, seat)
    check_holdings(written.rules, hand, written.cards)
    hand = replace(hand, cards={**hand.cards, seat: written.cards}, seen=(seat,))
    return seat_view(replace(state, hand=hand), seat)


def _check_score(written: Written) -> None:
    rules = written.rules
    if max(written.bags.values()) >= rules.bag_limit:
        raise BadPosition(f"In `bags`: a team carries fewer than {rules.bag_limit} into a hand.")
    if ended := ending(rules, written.scores, written.hand_number - 1):
        raise BadPosition(f"At these `scores` the game is over: {ended[0]} won ({ended[1]}).")


def _check_last_hand(written: Written) -> None:
    """Its play, that is. Its bids cannot be judged without its score and its passes."""
    if last := written.last_hand:
        state = _at_the_deal(replace(written, dealer=last.dealer))
        try:
            shown_voids(written.rules, _after_playing(state, last.cards.split()).dealt)
        except BadPosition as error:
            raise BadPosition(f"In `last_hand`: {error}") from None


def _at_the_deal(written: Written) -> State:
    """Nobody holds a card: `evolve` does not mind, and most of them are unknown."""
    teams = {team: {"score": written.scores[team], "bags": written.bags[team]} for team in TEAMS}
    hand = Hand(
        number=written.hand_number,
        dealer=written.dealer,
        dealt_seq=0,
        seed="",
        cards=dict.fromkeys(SEATS, ()),
        to_move=left_of(written.dealer),
    )
    return State(
        Settings(rules=written.rules),
        status="active",
        hand=hand,
        last_hand=written.last_hand,
        scoresheet=({"teams": teams},),
    )


def _after(state: State, fact: facts.Fact) -> State:
    return evolve(state, Event(state.version + 1, 0, fact))


def _after_bids(state: State, written: Written) -> State:
    for _ in written.bids:
        seat = state.dealt.to_move
        if (bid := written.bids.get(seat)) is None:
            order = f"Bids go clockwise from {left_of(written.dealer).title()}, the dealer's left"
            raise BadPosition(f"{order}, and {seat.title()}'s is missing from `bids`.")
        _check_bid(state, written, seat)
        state = _after(state, facts.BidMade(state.turn_number, seat, bid.tricks, bid.blind, "bot"))
    return state


def _check_bid(state: State, written: Written, seat: Seat) -> None:
    bid, rules = written.bids[seat], written.rules
    if bid.blind and not bid.nil:
        raise BadPosition(f"{seat.title()} bid {bid.tricks} blind, but only Nil can be blind.")
    if bid.blind and (why := why_no_blind_nil(state, seat)):
        raise BadPosition(f"{seat.title()} cannot have bid Blind Nil. {why}")
    if not rules.bids_count_spades:  # those bids are checked against the cards
        allowed = allowed_bids(rules, (), state.dealt.bids.get(partner_of(seat)))
        if bid.tricks not in allowed:
            raise BadPosition(
                f"{seat.title()} bid {bid.tricks or 'Nil'}, "
                f"but these rules allow only {list_bids(allowed)}."
            )


def _after_passes(state: State, written: Written) -> State:
    """The opponents' passes are face down, so each is taken as made when its turn comes."""
    passes, ours = dict(written.passes), TEAMS[team_of(written.seat)]
    while state.phase == "passing":
        seat, size = state.dealt.passes_due[0]
        if seat in ours and seat not in passes:
            if written.played or passes:
                raise BadPosition(f"{seat.title()}'s pass of {size} is missing from `passes`.")
            break
        cards = passes.pop(seat) if seat in ours else ()
        if seat in ours and len(cards) != size:
            raise BadPosition(f"In `passes`: {seat.title()} passes {size}, not {len(cards)}.")
        passed = facts.CardsPassed(state.turn_number, seat, partner_of(seat), "bot", cards, "")
        state = _after(state, passed)
    for seat in passes:
        why = "has no pass to make" if seat in ours else "is an opponent, whose passes are unseen"
        raise BadPosition(f"In `passes`: {seat.title()} {why}.")
    return state


def _after_cards(state: State, written: Written) -> State:
    if written.played and state.phase == "bidding":
        waiting = state.dealt.to_move.title()
        raise BadPosition(f"Cards are `played`, but {waiting}'s bid is missing from `bids`.")
    if len(written.played) == len(written.rules.deck.cards):
        raise BadPosition("The hand is over: every card is `played`.")
    return _after_playing(state, written.played)


def _after_playing(state: State, cards: Iterable[Card]) -> State:
    deck = state.rules.deck
    for card in cards:
        state = _after(state, facts.CardPlayed(state.turn_number, state.dealt.to_move, card, "bot"))
        if len(state.dealt.trick) == len(SEATS):
            state = _after(state, facts.TrickWon(winning_play(deck, state.dealt.trick).seat))
    return state

"""Ask a bot for the move of the seat on turn, showing it only what that seat may see."""

from dataclasses import replace
from random import Random
from typing import Literal, Protocol

from games.bots.encoding import Choice
from games.bots.players.plain import Plain
from games.engine.bidding import why_no_blind_nil
from games.engine.cards import Card
from games.engine.commands import MakeBid, Move, PassCards, PlayCard
from games.engine.rules import Bid
from games.engine.state import State
from games.engine.view import SeatView, seat_view

_PLAIN = Plain()


class BotFailed(Exception):
    """A bot in another process gave no move that can be made."""

    def __init__(
        self, cause: Literal["error", "illegal", "timeout", "unavailable"], why: str
    ) -> None:
        super().__init__(why)
        self.cause = cause


class Bot(Protocol):
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        """Whether to bid Blind Nil. The view's cards are face down."""

    def bid(self, view: SeatView, rng: Random) -> int:
        """One of the view's legal bids: the tricks, or 0 for Nil."""

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        """As many of the view's cards as its `pass_count`."""

    def play(self, view: SeatView, rng: Random) -> Card:
        """One of the view's legal cards."""


def move_of(bot: Bot, view: SeatView, rng: Random) -> Choice | None:
    """Its answer, unchecked. None is looking at face-down cards."""
    if view.phase == "playing":
        return bot.play(view, rng)
    if view.phase == "passing":
        return tuple(bot.pass_cards(view, rng))
    if view.cards is not None:
        return Bid(bot.bid(view, rng))
    return Bid(0, blind=True) if bot.bids_blind(view, rng) else None


def take_turn(bot: Bot, state: State, rng: Random, last_resort: Bot = _PLAIN) -> Move:
    """The move that the server makes now: for a bot's seat, an away one, or on a timeout.

    If the bot's is not legal, as under a rule that it does not know, `last_resort` chooses.
    """
    hand, turn = state.dealt, state.turn_number
    seat = hand.to_move
    by, view = state.stand_in(seat), seat_view(state, seat)
    if hand.phase == "playing":
        card = bot.play(view, rng)
        card = card if card in view.legal_cards else last_resort.play(view, rng)
        return PlayCard(seat, card, turn, by)
    if hand.phase == "passing":
        cards = bot.pass_cards(view, rng)
        is_legal = len(cards) == len({*cards} & {*hand.cards[seat]}) == view.pass_count
        return PassCards(seat, cards if is_legal else last_resort.pass_cards(view, rng), turn, by)
    if view.cards is None:
        if by == "bot" and not why_no_blind_nil(state, seat) and bot.bids_blind(view, rng):
            return MakeBid(seat, Bid(0, blind=True), turn, by)
        # The ordinary bid that follows records this look.
        view = seat_view(replace(state, hand=replace(hand, seen=(seat,))), seat)
    tricks = bot.bid(view, rng)
    tricks = tricks if tricks in view.legal_bids else last_resort.bid(view, rng)
    return MakeBid(seat, Bid(tricks), turn, by)

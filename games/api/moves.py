"""What a seated player does. Each answers with their view."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from common import pools
from games.api import inputs
from games.api.base import AT_THE_TABLE, TableRoute, view_operation
from games.play import moves

_A_MOVE = (*AT_THE_TABLE, "stale_turn", "wrong_phase", "not_your_turn")


class LookRoute(TableRoute):
    pool = pools.MOVES

    @view_operation(
        "look_at_cards",
        body=inputs.NewLook,
        errors=[*AT_THE_TABLE, "stale_turn", "wrong_phase"],
        example={"hand_number": 1},
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Turn your cards face up, which gives up Blind Nil for this hand."""
        body = self.body(inputs.NewLook)
        return self.view(moves.look(table=self.table, player=self.player, **body))


class BidsRoute(TableRoute):
    pool = pools.MOVES

    @view_operation(
        "make_bid",
        body=inputs.NewBid,
        errors=[*_A_MOVE, "blind_nil_unavailable", "bid_not_allowed"],
        example={"tricks": 3, "turn": 1},
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Bid. With `turn`, repeating the request is safe."""
        body = self.body(inputs.NewBid)
        return self.view(moves.bid(table=self.table, player=self.player, **body))


class PassesRoute(TableRoute):
    pool = pools.MOVES

    @view_operation(
        "pass_cards",
        body=inputs.NewPass,
        errors=[*_A_MOVE, "wrong_pass_count", "card_not_held"],
        example={"cards": ["AS", "KH"], "turn": 5},
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Pass cards to your partner after a nil. With `turn`, repeating the request is safe."""
        body = self.body(inputs.NewPass)
        return self.view(moves.pass_cards(table=self.table, player=self.player, **body))


class PlaysRoute(TableRoute):
    pool = pools.MOVES

    @view_operation(
        "play_card",
        body=inputs.NewPlay,
        errors=[
            *_A_MOVE,
            "card_not_held",
            "must_follow_suit",
            "spades_not_broken",
            "card_not_allowed",
        ],
        example={"card": "AH", "turn": 5},
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Play a card. With `turn`, repeating the request is safe."""
        body = self.body(inputs.NewPlay)
        return self.view(moves.play(table=self.table, player=self.player, **body))


class CutRoute(TableRoute):
    @view_operation(
        "cut_deck",
        body=inputs.NewCut,
        errors=[*AT_THE_TABLE, "stale_turn", "already_cut"],
        example={"text": "c0ffee", "hand_number": 1},
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Cut the next deal, so that the server cannot have chosen it."""
        body = self.body(inputs.NewCut)
        return self.view(moves.cut(table=self.table, player=self.player, **body))


class SayRoute(TableRoute):
    @view_operation(
        "say_phrase",
        body=inputs.NewPhrase,
        errors=[*AT_THE_TABLE, "limit_reached"],
        example={"phrase": "well_played"},
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Say a set phrase to the other people at the table, ten times a hand at most."""
        body = self.body(inputs.NewPhrase)
        return self.view(moves.say(table=self.table, player=self.player, **body))


class ResumeRoute(TableRoute):
    @view_operation("resume_game", errors=AT_THE_TABLE)
    def post(self, request: Request, game_id: UUID) -> Response:
        """Come back after being marked away. A paused game carries on."""
        self.body()
        return self.view(moves.resume(table=self.table, player=self.player))


class LeaveRoute(TableRoute):
    @view_operation("leave_game", errors=AT_THE_TABLE)
    def post(self, request: Request, game_id: UUID) -> Response:
        """Give up your seat or reservation. A game with nobody left in it is abandoned."""
        self.body()
        return self.view(moves.leave(table=self.table, player=self.player))

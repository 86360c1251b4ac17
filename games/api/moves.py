"""What a seated player does. Each answers with their view."""

from uuid import UUID

from common import pools
from common.api.openapi import Json
from games.api import inputs
from games.api.base import AT_THE_TABLE, TableRoute, view_operation
from games.play import moves

_A_MOVE = (*AT_THE_TABLE, "stale_turn", "wrong_phase", "not_your_turn")


class _MoveRoute(TableRoute):
    pool = pools.MOVES


class LookRoute(_MoveRoute):
    @view_operation(
        "look_at_cards",
        body=inputs.NewLook,
        errors=[*AT_THE_TABLE, "stale_turn", "wrong_phase"],
        example={"hand_number": 1},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Turn your cards face up, which gives up Blind Nil for this hand."""
        return self.view(moves.look(table=self.table, player=self.player, **body))


class BidsRoute(_MoveRoute):
    @view_operation(
        "make_bid",
        body=inputs.NewBid,
        errors=[*_A_MOVE, "blind_nil_unavailable", "bid_not_allowed"],
        example={"tricks": 3, "turn": 1},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Bid. With `turn`, repeating the request is safe."""
        return self.view(moves.bid(table=self.table, player=self.player, **body))


class PassesRoute(_MoveRoute):
    @view_operation(
        "pass_cards",
        body=inputs.NewPass,
        errors=[*_A_MOVE, "wrong_pass_count", "card_not_held"],
        example={"cards": ["AS", "KH"], "turn": 5},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Pass cards to your partner after a nil. With `turn`, repeating the request is safe."""
        return self.view(moves.pass_cards(table=self.table, player=self.player, **body))


class PlaysRoute(_MoveRoute):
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
    def post(self, game_id: UUID, body: Json) -> Json:
        """Play a card. With `turn`, repeating the request is safe."""
        return self.view(moves.play(table=self.table, player=self.player, **body))


class ClaimRoute(TableRoute):
    pool = pools.AT_TABLES

    @view_operation(
        "claim_the_rest",
        body=inputs.NewClaim,
        errors=[*_A_MOVE, "claim_not_certain"],
        example={"turn": 45},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Take every trick that is left, when `you.can_claim`. With `turn`, a repeat is safe."""
        return self.view(moves.claim(table=self.table, player=self.player, **body))


class ConcedeRoute(TableRoute):
    pool = pools.AT_TABLES

    @view_operation(
        "concede_game",
        body=inputs.NewConcession,
        errors=[*AT_THE_TABLE, "stale_turn", "wrong_phase"],
        example={"hand_number": 4},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Offer the game. It is lost once all your team's people have, within one hand."""
        return self.view(moves.concede(table=self.table, player=self.player, **body))


class CutRoute(TableRoute):
    pool = pools.AT_TABLES

    @view_operation(
        "cut_deck",
        body=inputs.NewCut,
        errors=[*AT_THE_TABLE, "stale_turn", "already_cut"],
        example={"text": "c0ffee", "hand_number": 1},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Cut the next deal, so that the server cannot have chosen it."""
        return self.view(moves.cut(table=self.table, player=self.player, **body))


class SayRoute(TableRoute):
    pool = pools.AT_TABLES

    @view_operation(
        "say_phrase",
        body=inputs.NewPhrase,
        errors=[*AT_THE_TABLE, "limit_reached"],
        example={"phrase": "well_played"},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Say a set phrase to the other people at the table, ten times a hand at most."""
        return self.view(moves.say(table=self.table, player=self.player, **body))


class ResumeRoute(TableRoute):
    pool = pools.AT_TABLES

    @view_operation("resume_game", errors=AT_THE_TABLE)
    def post(self, game_id: UUID) -> Json:
        """Come back after being marked away. A paused game carries on."""
        return self.view(moves.resume(table=self.table, player=self.player))


class LeaveRoute(TableRoute):
    pool = pools.AT_TABLES

    @view_operation("leave_game", errors=AT_THE_TABLE)
    def post(self, game_id: UUID) -> Json:
        """Give up your seat or reservation. A game with nobody left in it is abandoned."""
        return self.view(moves.leave(table=self.table, player=self.player))

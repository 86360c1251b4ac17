"""Tables of one to four people."""

from uuid import UUID

from common import limits, pools
from common.api.openapi import Json, operation
from games.api.base import AT_THE_TABLE, TableRoute, view_operation
from games.lobby import tables
from games.lobby.shapes import Joining, SeatChoice, TableByCode, show_table
from games.play import moves

#: What asking for a seat can answer.
SEATING = ("forbidden", "seat_taken", "table_full", "limit_reached", "not_a_member")


class _Route(TableRoute):
    tag = "tables"


class CodeRoute(_Route):
    @operation("get_table", answer=TableByCode, errors=["not_found"])
    def get(self, code: str) -> Json:
        """The table that has this code, to anyone who is signed in."""
        limits.spend_join(self.player.pk, self.address)
        return show_table(tables.find(code=code))


class JoinRoute(_Route):
    @view_operation(
        "join_table", body=Joining, errors=["not_found", *SEATING], example={"seat": "north"}
    )
    def post(self, code: str, body: Json) -> Json:
        """Sit down, or in a game in play reserve a bot's seat. Joining again changes nothing."""
        limits.spend_join(self.player.pk, self.address)
        return self.view(tables.join(code=code, player=self.player, **body))


class SitRoute(_Route):
    @view_operation(
        "change_seat",
        body=SeatChoice,
        errors=[*AT_THE_TABLE, "wrong_phase", "seat_taken"],
        example={"seat": "west"},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Move to an empty seat while the table is waiting."""
        return self.view(tables.sit(game_id=game_id, player=self.player, **body))


class StartRoute(_Route):
    @view_operation("start_game", errors=[*AT_THE_TABLE, "wrong_phase"])
    def post(self, game_id: UUID) -> Json:
        """Deal, with bots in the empty seats. Open invites are cancelled. For the host."""
        return self.view(tables.start(game_id=game_id, host=self.player))


class ReadyRoute(_Route):
    pool = pools.AT_TABLES

    @view_operation("be_ready", errors=[*AT_THE_TABLE, "wrong_phase"])
    def post(self, game_id: UUID) -> Json:
        """Say that you are here. An arranged table is dealt to once all its people have."""
        return self.view(moves.ready(table=self.table, player=self.player))


class PlayerRoute(_Route):
    @operation("remove_player", errors=[*AT_THE_TABLE, "wrong_phase"])
    def delete(self, game_id: UUID, player_id: UUID) -> None:
        """Send away for good one who has a reservation, or a seat before the deal. For the host."""
        tables.remove(game_id=game_id, host=self.player, player_id=player_id)

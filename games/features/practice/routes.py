"""Playing a hand again."""

from uuid import UUID

from common import pools
from common.api.fields import Body, Integer
from common.api.openapi import Json
from games.api.base import TableRoute, game_creation
from games.features.practice.retrying import retry


class NewRetry(Body):
    turn = Integer(min_value=1, help_text="The number of one of your own moves.")


class RetryRoute(TableRoute):
    pool = pools.NEW_GAMES
    tag = "games"

    @game_creation(
        "retry_hand", body=NewRetry, errors=["forbidden", "limit_reached"], example={"turn": 17}
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Play a hand again as practice, from just before that move. In practice, this is undo."""
        return self.view(retry(game_id=game_id, player=self.player, **body))

from clubs.api.base import Route
from common import pools
from common.api.openapi import Json, operation
from games.features.queue import tickets
from games.features.queue.shapes import LeavingQuery, NewQueueTicket, QueueTicket, show_ticket


class QueueRoute(Route):
    tag = "queue"

    @pools.on(pools.NEW_GAMES)
    @operation(
        "join_queue",
        body=NewQueueTicket,
        answer=QueueTicket,
        errors=["registration_required", "forbidden", "not_found", "limit_reached"],
        example={"preset": "quick"},
    )
    def post(self, body: Json) -> Json:
        """Wait for a game. The same request again renews the ticket, and another replaces it."""
        partner_id = body.pop("with", None)
        ticket = tickets.join(token=self.token, partner_id=partner_id, **body)
        return show_ticket(ticket)

    @operation("get_queue_ticket", answer=QueueTicket, errors=["not_found"])
    def get(self) -> Json:
        """The caller's latest ticket."""
        return show_ticket(tickets.latest(player=self.player))

    @operation("leave_queue", parameters=[LeavingQuery])
    def delete(self) -> None:
        """Cancel the caller's ticket, if it is still waiting."""
        tickets.cancel(player_id=self.player.pk, **self.query(LeavingQuery))

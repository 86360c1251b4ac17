"""Getting games from the queue in tests. No sweeper runs, so a test runs the passes itself."""

from datetime import timedelta
from uuid import uuid4

from django.db.models import F


def registered(nobody, count):
    def register():
        answer = nobody.post("/auth/register", username=uuid4().hex, password="queen of trumps")
        return nobody.signed_in(answer)

    return [register() for _ in range(count)]


def game_of(player):
    """The path of the game that the player's latest ticket was matched to, or None."""
    game = player.get("/queue")["game"]
    return game and f"/games/{game}"


def queue_together(one, other, **request):
    one.post("/queue", **request, **{"with": other.id})
    other.post("/queue", **request, **{"with": one.id})


def rated_game(players, *, pairs=0):
    """The path of a `quick` game of these four, of whom the first `pairs` twos queue together."""
    # Imported here, so that the rest of this file serves before Django is set up.
    from games.features.queue.matcher import run_pass
    from games.features.queue.models import Ticket

    request = {"preset": "quick", "rated": True}
    for place in range(0, 2 * pairs, 2):
        queue_together(*players[place : place + 2], **request)
    for player in players[2 * pairs :]:
        player.post("/queue", **request)
    # As if they had waited until anyone will do.
    Ticket.objects.waiting().update(created_at=F("created_at") - timedelta(seconds=60))
    run_pass()
    [game] = {game_of(player) for player in players}
    return game


def seat_of(player, game):
    return player.get(game)["you"]["seat"]

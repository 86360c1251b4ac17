"""The operator's backend in tests: a caller with a key, and the players that it makes."""

from uuid import uuid4

from tests.support.client import Caller

SCOPES = ("read", "players", "tokens", "games", "moderate")
SEATS = ("south", "west", "north", "east")


def with_key(caller, *scopes, name=None):
    """A caller with a new key, made in this process. With no scopes it has them all."""
    # Imported here, so that the rest of this file serves before Django is set up.
    from games.features.service import keys

    key, secret = keys.add(name=name or uuid4().hex[:8], scopes=scopes or SCOPES)
    return Caller(caller.http, secret, {"id": str(key.pk)})


def key_of(server, name=None):
    """The same, of a real server, from its command."""
    done = server.run("key", "add", name or uuid4().hex[:8], "--scopes", ",".join(SCOPES))
    assert done.returncode == 0, done.stderr
    return Caller(server.nobody.http, done.stdout.removesuffix("\n"))


def user(operator, name, **more):
    """One of the operator's own players, signed in."""
    asked = {"external_id": f"user-{name.lower()}", "display_name": name} | more
    player = operator.post("/service/players", **asked)
    token = operator.post(f"/service/players/{player['id']}/tokens")["token"]
    return Caller(operator.http, token, player)


def arrange(operator, *players, **options):
    """The players' path of a game with quick bots, and these seated from South on."""
    seats = {seat: player.id for seat, player in zip(SEATS, players, strict=False)}
    asked = {"seats": seats, "bot_level": "casual", "pace": "instant"} | options
    return f"/games/{operator.post('/service/games', **asked)['id']}"


def suspend(operator, player, **terms):
    return operator.put(f"/service/players/{player.id}/suspension", **{"reason": "Rude"} | terms)


def follow(operator, after=None, **params):
    """Every result after the cursor, and the cursor of the last."""
    results = []
    while True:
        page = operator.get("/service/results", **params, **{"after": after} if after else {})
        results, after = results + page["results"], page["cursor"]
        if page["next"] is None:
            return results, after

"""Rated games, with each kind of forfeit. A game's players are named for it and their seats."""

from concurrent.futures import ThreadPoolExecutor

from tests.compat.playing import finish
from tests.compat.staff import GAMES
from tests.support.play import eventually, game_id, is_over, my_turn, plain_move
from tests.support.queueing import game_of, queue_together

RATED = {"preset": "quick", "rated": True}
SEATS = ("south", "north", "west", "east")
#: Who leaves each game in its second trick.
LEAVERS = {
    "rated_left": ["south"],
    "rated_pair_left": ["south"],
    "rated_team_left": ["south", "north"],
    "rated_all_left": ["south", "north", "west", "east"],
}
IN_PLAY = {
    "rated_in_play": [],
    "rated_in_play_left": ["south"],
    "rated_in_play_team_left": ["south", "north"],
}


def days_before(story):
    # These wait for the queue's own clock to run out, so they go on beside the others.
    slow = {"rated_idle": _all_go_away, "rated_missed": _south_goes_away, "rated_no_show": _no_show}
    with ThreadPoolExecutor(len(slow)) as pool:
        playing = [pool.submit(play, *_match(story, name)) for name, play in slow.items()]
        _leavers(story)
        _climb_the_leaderboard(story)
        for each in playing:
            each.result()


def on_the_day(story):
    game, south = story.games["rated_idle"], story.people["rated_idle_south"]
    eventually(lambda: south.get(game)["end_reason"] == "idle")


def as_the_server_stops(story):
    """Games whose clocks are running, and a ticket that waits."""
    fours = {name: _register(story, name) for name in IN_PLAY}
    waiter = story.register("waiter")
    with ThreadPoolExecutor(len(IN_PLAY)) as pool:
        playing = {}
        for name, four in fours.items():
            game, seats = _seat(story, name, four)
            playing[name] = pool.submit(_leave, game, seats, IN_PLAY[name], _few_cards_left)
        for each in playing.values():
            each.result()
    games = {
        name: {
            "path": story.games.pop(name),
            "left": leavers,
            "seated": [f"{name}_{seat}" for seat in SEATS if seat not in leavers],
        }
        for name, leavers in IN_PLAY.items()
    }
    ticket = waiter.post("/queue", **RATED)
    return {"games": games, "ticket": {"who": "waiter", "id": ticket["id"], "request": RATED}}


def questions(story):
    yield "kit", "GET", "/leaderboard"
    yield "kit", "GET", "/leaderboard?limit=1"
    for name, player in story.people.items():
        if name.startswith("rated_") or name in ("kit", "lou"):
            yield "kit", "GET", f"/players/{player.id}"
    for who in ("kit", "rated_left_south", "rated_left_north", "rated_no_show_west"):
        for path in ("/queue", "/games", "/me/stats", "/me/export"):
            yield who, "GET", path
    yield "hal", "POST", "/queue", RATED


def _leavers(story):
    for name, leavers in LEAVERS.items():
        game, seats = _match(story, name, pairs=name == "rated_pair_left")
        _leave(game, seats, leavers, is_over)

    game, seats = _match(story, "rated_deleted")
    _play(game, seats.values(), _second_trick)
    seats.pop("south").delete("/me")
    _play(game, seats.values(), is_over)

    game, seats = _match(story, "rated_no_show_left")
    seats["south"].post(f"{game}/leave")

    for name, leavers in {"rated_ended": [], "rated_ended_left": ["south"]}.items():
        game, seats = _match(story, name)
        _leave(game, seats, leavers, _second_trick)
        story.staff_member("root").act(GAMES, "end", str(game_id(game)))


def _climb_the_leaderboard(story):
    """A pair plays ten games. They lose some, so that they stay near enough to be matched."""
    kit, lou = story.register("kit"), story.register("lou")
    rivals = ("rated_left", "rated_pair_left", "rated_team_left", "rated_ended")
    for number in range(10):
        others = [story.people[f"{rivals[number // 3]}_{seat}"] for seat in ("west", "east")]
        queue_together(kit, lou, **RATED)
        queue_together(*others, **RATED)
        game = story.games[f"rated_{number + 1}"] = eventually(lambda: game_of(kit), 90)
        losers = others if number % 3 == 1 or number == 9 else [kit, lou]
        seats = [each.get(game)["you"]["seat"] for each in losers]
        _play(game, [kit, lou, *others], is_over, overbidders=seats)
    assert len(kit.all_of("/leaderboard")) == 2


def _all_go_away(game, seats):
    _play(game, seats.values(), _second_trick, overbidders=())
    eventually(lambda: seats["south"].get(game)["paused"], 300)


def _south_goes_away(game, seats):
    _play(game, seats.values(), _second_trick, overbidders=())
    others = [player for seat, player in seats.items() if seat != "south"]
    _play(game, others, lambda view: view["hand_number"] == 2, overbidders=())
    _play(game, others, is_over)


def _no_show(game, seats):
    eventually(lambda: seats["south"].get(game)["end_reason"] == "no_show", 60)


def _leave(game, seats, leavers, then_until):
    _play(game, seats.values(), _second_trick)
    for seat in leavers:
        seats.pop(seat).post(f"{game}/leave")
    if seats:
        _play(game, seats.values(), then_until)


def _play(game, players, done, overbidders=("west", "east")):
    """A team that bids 13 falls below the losing score, which ends the game in one hand."""

    def choose(view):
        route, body = plain_move(view)
        if route == "bids" and view["you"]["seat"] in overbidders:
            body["tricks"] = 7 if view["you"]["seat"] == overbidders[0] else 6
        return route, body

    return finish(game, list(players), done, choose)


def _second_trick(view):
    return view["last_trick"] is not None


def _few_cards_left(view):
    return my_turn(view) and len(view["you"]["cards"] or ()) in range(1, 5)


def _register(story, name):
    return [story.register(f"{name}_{seat}") for seat in SEATS]


def _match(story, name, *, pairs=False):
    return _seat(story, name, _register(story, name), pairs=pairs)


def _seat(story, name, four, *, pairs=False):
    if pairs:
        queue_together(*four[:2], **RATED)
    for player in four[2 * pairs :]:
        player.post("/queue", **RATED)
    game = story.games[name] = eventually(lambda: game_of(four[0]))
    four[0].patch(game, pace="instant")
    assert tuple(player.get(game)["you"]["seat"] for player in four) == SEATS
    return game, dict(zip(SEATS, four, strict=True))

"""House rules, tables by code, and the unrated queue."""

from tests.compat.playing import DAY, finish, mid_trick, play_to
from tests.support.play import eventually, my_turn
from tests.support.queueing import game_of

PASSING = {"preset": "suicide", "rules": {"nil_pass": 2, "max_hands": 1}}


def days_before(story):
    hal, ivy, jo, kay = story.guests("hal", "ivy", "jo", "kay")
    game = story.games["solo_passing"] = hal.solo(**PASSING)
    finish(game, [hal])
    for preset in ("jjdd", "whiz"):
        game = story.games[f"solo_{preset}"] = ivy.solo(preset=preset, rules={"max_hands": 1})
        finish(game, [ivy])

    game, code = _table(story, "table_with_drop_in", hal, ivy, jo, hands=2)
    hal.post(f"{game}/start")
    ivy.post(f"{game}/say", phrase="good_luck")
    play_to(game, [hal, ivy, jo], mid_trick)
    seat = jo.get(game)["you"]["seat"]
    jo.post(f"{game}/leave")
    kay.post(f"/tables/{code}/join", seat=seat)
    finish(game, [hal, ivy, kay])
    _unrated_queue(story)


def on_the_day(story):
    hal, ivy, jo, kay = (story.people[name] for name in ("hal", "ivy", "jo", "kay"))
    game, _ = _table(story, "table_passing", hal, ivy, **PASSING)
    hal.post(f"{game}/start")
    play_to(game, [hal, ivy], lambda view: view["phase"] == "passing" and my_turn(view))

    game, code = _table(story, "table_with_reservation", ivy, jo, hands=2)
    ivy.post(f"{game}/start")
    play_to(game, [ivy, jo], mid_trick)
    ivy.post(f"{game}/leave")
    kay.post(f"/tables/{code}/join", seat="east")
    play_to(game, [jo], my_turn)

    game, _ = _table(story, "table_waiting", jo, kay, hal)
    jo.delete(f"{game}/players/{hal.id}")
    kay.post(f"{game}/sit", seat="east")

    rematch = hal.post(f"{story.games['table_with_drop_in']}/rematch")
    story.games["table_rematch"] = f"/games/{rematch['id']}"
    _banned_sitters(story, kay)


def questions(story):
    for who in ("hal", "ivy", "jo", "kay", "pest", "una", "vic", "wyn"):
        for path in ("/games", "/me/stats", "/me/stats?mode=table", "/invites?all=true", "/queue"):
            yield who, "GET", path
    for name in ("table_waiting", "table_with_reservation"):
        code = story.people["jo"].get(story.games[name])["code"]
        yield "una", "GET", f"/tables/{code}"
    code = story.people["jo"].get(story.games["table_waiting"])["code"]
    yield "hal", "POST", f"/tables/{code}/join", {}
    yield "una", "POST", f"/tables/{code}/join", {"seat": "east"}
    for path in ("", "/events"):
        yield "jo", "GET", story.games["table_with_drop_in"] + path
    yield "jo", "GET", "/me/export"


def _table(story, name, host, *others, hands=1, **settings):
    game, code = host.table(**{"turn_seconds": DAY, "rules": {"max_hands": hands}} | settings)
    for other in others:
        other.post(f"/tables/{code}/join")
    story.games[name] = game
    return game, code


def _banned_sitters(story, owner):
    """A member is banned while they sit at two of the club's tables."""
    (pest,) = story.guests("pest")
    club = owner.found_club(pest, name="Back Room")
    game, _ = _table(story, "table_with_banned", owner, pest, club=club["id"])
    owner.post(f"{game}/start")
    play_to(game, [owner, pest], mid_trick)
    _table(story, "table_waiting_with_banned", owner, pest, club=club["id"])
    owner.delete(f"/clubs/{club['id']}/members/{pest.id}?ban=true")


def _unrated_queue(story):
    """One newcomer drops in and plays. The game ends before another is dealt a card."""
    una, vic, wyn = story.guests("una", "vic", "wyn")
    una.post("/queue")
    game = story.games["queued_with_drop_in"] = eventually(lambda: game_of(una))
    una.patch(game, pace="instant")
    vic.post("/queue")
    assert eventually(lambda: game_of(vic)) == game
    play_to(game, [una, vic], lambda view: view["hand_number"] == 2 and mid_trick(view))
    wyn.post("/queue")
    assert eventually(lambda: game_of(wyn)) == game
    una.post(f"{game}/leave")
    vic.post(f"{game}/leave")
    una.post("/queue", preset="mirror", **{"with": vic.id})
    una.delete("/queue")
    vic.post("/queue", preset="mirror", **{"with": una.id})  # it expires

"""A club's tournaments and the dailies: closed, open and upcoming."""

from datetime import timedelta

from tests.compat.playing import finish, mid_trick, play_to
from tests.compat.staff import ENTRANTS
from tests.support.play import eventually

ENTERED = ("meg", "ned", "olly", "pia", "quin")


def days_before(story):
    meg, ned, olly, rex, sly = map(story.register, ("meg", "ned", "olly", "rex", "sly"))
    pia, quin = story.guests("pia")[0], story.register("quin")
    club = story.cup_club = meg.found_club(ned, olly, pia, quin, rex, sly, name="Cup Club")
    cup = _make(story, "closed_cup", preset="whiz")
    for player in (meg, ned, olly, pia, rex, sly):
        _finish_boards(player, cup, 1)
    for player in (meg, pia, rex, sly):
        _finish_boards(player, cup, 1)
    ned.post(f"{_begin_board(ned, cup)}/leave")
    story.games["board_stopped"] = _begin_board(quin, cup)
    root = story.staff_member("root")
    entrant = root.first_row(f"{ENTRANTS}?q={olly.id}")
    root.save(f"{entrant}change/", reason="Saw the deals.")
    rex.delete("/me")
    meg.delete(f"/clubs/{club['id']}/members/{sly.id}?ban=true")

    daily = _daily(story, "closed_daily")
    story.games["board_finished"] = _finish_boards(meg, daily, 1)
    for player in (ned, pia):
        _finish_boards(player, daily, 1)


def on_the_day(story):
    meg, ned, pia = (story.people[name] for name in ("meg", "ned", "pia"))
    for name in ("closed_cup", "closed_daily"):
        path = story.tournaments[name]
        eventually(lambda path=path: meg.get(path)["status"] == "closed", 120)

    cup, daily = _make(story, "open_cup"), _daily(story, "open_daily")
    _make(story, "upcoming_cup", opens_at=(story.now() + timedelta(hours=5)).isoformat())
    _finish_boards(meg, cup, 2)
    _finish_boards(meg, daily, 6)
    _finish_boards(ned, daily, 4)
    _finish_boards(pia, daily, 4)
    for player, who, kind in ((ned, "ned", "cup"), (pia, "pia", "cup"), (pia, "pia", "daily")):
        game = _begin_board(player, story.tournaments[f"open_{kind}"])
        story.games[f"board_of_{who}_in_{kind}"] = game
        play_to(game, [player], mid_trick)
    for path in (cup, daily):
        eventually(lambda path=path: meg.get(path)["you"]["against_par"] is not None, 120)


def questions(story):
    yield "meg", "GET", "/tournaments"
    yield "meg", "GET", "/tournaments?status=closed&limit=1"
    yield "ned", "GET", "/tournaments/daily"
    yield "meg", "GET", "/me/export"
    for name, path in story.tournaments.items():
        for who in (*ENTERED, "hal") if name == "closed_cup" else ("meg", "ned", "pia"):
            for part in ("", "/standings", "/boards/1", "/boards/2"):
                yield who, "GET", path + part
    for name in ("closed_cup", "upcoming_cup", "open_cup"):
        yield "meg", "POST", f"{story.tournaments[name]}/play", {}


def _make(story, name, **more):
    closes_at = (story.now() + timedelta(hours=6)).isoformat()
    made = story.people["meg"].post(
        "/tournaments", club=story.cup_club["id"], name=name, boards=2, closes_at=closes_at, **more
    )
    story.tournaments[name] = f"/tournaments/{made['id']}"
    return story.tournaments[name]


def _daily(story, name):
    story.tournaments[name] = f"/tournaments/{story.people['meg'].get('/tournaments/daily')['id']}"
    return story.tournaments[name]


def _begin_board(player, tournament):
    game = f"/games/{player.post(f'{tournament}/play')['id']}"
    player.patch(game, pace="instant")
    return game


def _finish_boards(player, tournament, count):
    for _ in range(count):
        finish(game := _begin_board(player, tournament), [player])
    return game

"""What a release is asked once its story is over. No question changes anything."""

from tests.compat.answers import ask
from tests.compat.staff import (
    CLUBS,
    ENTRANTS,
    GAMES,
    GROUPS,
    PLAYERS,
    REPORTS,
    WEBHOOKS,
    read_admin,
)
from tests.compat.story import CHAPTERS
from tests.support.play import game_id, is_over

READERS = ("ada", "bo", "cy", "dee", "oz", "watcher")


def describe_games(story, paths):
    """Each game's path and state, who has sat at it, who still does, and who is about to."""
    names, readers = {}, {}
    for name, caller in story.people.items():
        if (listed := caller.send("GET", "/games?limit=200")).is_success:
            names[caller.id] = name
            readers |= {f"/games/{row['id']}": caller for row in listed.json()["results"]}
    games = {}
    for name, path in paths.items():
        view = readers[path].get(path)
        reserved = [seat["reserved_for"] for seat in view["seats"].values()]
        seats = [s for s in view["seats"].values() if s["player"] and s["player"]["id"] in names]
        games[name] = {
            "path": path,
            **{field: view[field] for field in ("status", "club", "version", "log_hash")},
            "sat": [names[seat["player"]["id"]] for seat in seats],
            "seated": [names[seat["player"]["id"]] for seat in seats if not seat["left"]],
            "reserved": [names[player["id"]] for player in reserved if player],
        }
    return games


def record_answers(story, games):
    people = story.people | {"nobody": story.nobody}
    recorded = []
    later = [question for chapter in CHAPTERS for question in chapter.questions(story)]
    for who, method, path, *body in [*_reads(story, games), *_refusals(story, games), *later]:
        while path:
            question = {"who": who, "method": method, "path": path}
            question |= {"body": body[0]} if body else {}
            answer = ask(people, question)
            assert answer["status"] < 500, (question, answer)
            assert method == "GET" or answer["status"] >= 400, (question, answer)
            recorded.append(question | {"answer": answer})
            path = answer["body"].get("next")
    return recorded


def _reads(story, games):
    club = f"/clubs/{story.club['id']}"
    for who in READERS:
        for path in (
            *("/me", "/me/stats", "/clubs", "/invites", "/games", "/games?mode=solo"),
            *("/games?status=active,waiting", "/games?mode=duo&status=finished"),
            *("/invites?status=pending", f"/invites/{story.open_invite['id']}"),
            *(club, f"{club}/members", f"{club}/bans", f"{club}/leaderboard"),
            f"/games?club={story.club['id']}",
        ):
            yield who, "GET", path
    for path in (
        *("/games?limit=2", f"/games?club={story.club['id']}&limit=4", "/invites?limit=2"),
        *(f"{club}/members?limit=2", f"{club}/leaderboard?limit=2", f"/invites/{story.lapsing}"),
        *("/invites?status=expired,declined", "/games?status=abandoned"),
    ):
        yield "ada", "GET", path
    yield "oz", "GET", f"/clubs/{story.other_club['id']}/leaderboard"
    for name, game in games.items():
        path, last = game["path"], game["version"]
        if name.startswith("rated_"):  # there are many, and only their endings differ
            yield from ((who, "GET", path) for who in game["sat"][:2])
            yield game["sat"][0], "GET", f"{path}/events?after={max(0, last - 20)}"
            continue
        watchers = ["watcher"] if game["club"] == story.club["id"] else []
        for who in game["sat"] + watchers:
            yield who, "GET", path
            yield who, "GET", f"{path}/events"
            for version in sorted({min(3, last), last // 2, last}):
                yield who, "GET", f"{path}/replay?version={version}"
        host = game["sat"][0]
        yield host, "GET", f"{path}/record"
        yield host, "GET", f"{path}/events?after={last - 2}"
        if not is_over(game):
            yield host, "GET", f"{path}?sort=rank"


def _refusals(story, games):
    path = {name: game["path"] for name, game in games.items()}
    club = f"/clubs/{story.club['id']}"
    for who in ("nobody", "eve", "ike", "ada_signed_out"):
        yield who, "GET", "/me"
    yield "gil", "GET", club
    yield "gil", "POST", "/clubs/join", {"code": story.people["ada"].get(club)["join_code"]}
    yield "oz", "POST", "/clubs/join", {"code": story.club["join_code"]}
    yield "oz", "GET", path["duo_finished"]
    yield "watcher", "GET", path["solo_finished"]
    yield "ada", "GET", "/games?status=lost"
    yield "ada", "GET", f"{path['solo_finished']}/replay?version=100000"
    yield "ada", "DELETE", path["solo_finished"]
    yield "ada", "DELETE", f"{club}/members/{story.people['ada'].id}"
    yield "ada", "POST", "/games", {"rules": {"jokers": "yes"}}
    yield "ada", "POST", f"{path['solo_finished']}/bids", {"tricks": 3}
    yield "ada", "POST", f"{path['solo_mid_trick']}/bids", {"tricks": 3}
    yield "ada", "POST", f"{path['solo_mid_trick']}/plays", {"card": "AS", "turn": 1}
    yield "ada", "POST", f"{path['solo_mid_trick']}/cut", {"text": "ff"}
    yield "ada", "POST", f"{path['solo_mid_trick']}/rematch", {}
    yield "ada", "POST", f"{path['rematch']}/invites", {"player": story.people["cy"].id}
    yield "ada", "POST", f"/invites/{story.lapsing}/accept", {}
    yield "cy", "POST", f"{path['solo_face_down']}/plays", {"card": "AS"}
    yield "cy", "POST", f"{path['duo_waiting']}/invites", {"player": story.people["oz"].id}
    yield "dee", "POST", f"{path['duo_with_leaver']}/plays", {"card": "AS"}
    yield "watcher", "POST", f"{path['duo_face_down']}/look", {}
    yield "nobody", "POST", "/auth/register", {"username": "ADA", "password": "test-only-again"}


def record_admin(story, url):
    game = f"{GAMES}{game_id(story.games['duo_finished'])}"
    pages = [
        *(CLUBS, f"{CLUBS}add/", f"{CLUBS}{story.club['id']}/change/"),
        *(PLAYERS, f"{PLAYERS}add/", f"{PLAYERS}{story.people['eve'].id}/change/"),
        *(GAMES, f"{game}/change/", "/admin/games/invite/", GROUPS),
        *(REPORTS, f"{REPORTS}{story.kept['open_report']['id']}/change/", ENTRANTS, WEBHOOKS),
        *("/admin/tournaments/tournament/", "/admin/lobby/ticket/", "/admin/ratings/rating/"),
    ]
    ids = {name: story.people[name].id for name in story.staff}
    return read_admin(url, story.passwords, ids, pages, story.changed_in_admin)

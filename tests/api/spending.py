"""For each rate limit and cap, the requests that use it up."""

from tests.api.routes import a_league, a_tournament
from tests.api.world import PASSWORD

LOGIN = {"username": "ada", "password": PASSWORD}


def guest_or_account(world, n):
    if n % 2:
        return world.nobody, "POST", "/auth/guest"
    return world.nobody, "POST", "/auth/register", LOGIN | {"username": f"eve{n}"}


def wrong_code(caller):
    return caller, "POST", "/clubs/join", {"code": "wrong"}


def club_by_founding_or_joining(world, n):
    if n % 2:
        return world.outsider, "POST", "/clubs", {"name": "Friday"}
    return (
        world.outsider,
        "POST",
        "/clubs/join",
        {"code": world.nobody.guest().found_club()["join_code"]},
    )


def friend_request(world, n):
    return world.owner, "PUT", f"/me/friends/{world.nobody.guest().id}"


def invite(world, n):
    return world.owner, "POST", f"{world.owner.duo(world.club)}/invites", {"player": world["mate"]}


#: A limit's nth request, as a caller and what they send.
SPENDING = {
    "SIGN_UPS": guest_or_account,
    "REGISTRATIONS": lambda w, n: (w.outsider, "POST", "/auth/register", LOGIN),
    "LOGINS": lambda w, n: (w.nobody, "POST", "/auth/login", LOGIN | {"username": f"eve{n}"}),
    "PASSWORD_TRIES": lambda w, n: (
        w.nobody,
        "POST",
        "/auth/login",
        {"username": ["ada", "ADA"][n % 2], "password": "wrong"},
    ),
    "MAILS_ASKED_FOR": lambda w, n: (w.nobody, "POST", "/auth/reset", {"email": f"{n}@a.example"}),
    "MAILS": lambda w, n: (w.nobody, "POST", "/auth/reset", {"email": "ada@example.com"}),
    "EXPORTS": lambda w, n: (w.owner, "GET", "/me/export"),
    "IDENTITIES": lambda w, n: (
        w.owner,
        "POST",
        "/me/identities",
        {"id_token": w.id_token(), "password": PASSWORD},
    ),
    "JOINS_BY_ADDRESS": lambda w, n: wrong_code(w.nobody.guest()),
    "JOINS": lambda w, n: wrong_code(w.outsider),
    "REQUESTS": lambda w, n: (w.owner, "GET", ["/me", "/games"][n % 2]),
    "NEW_CLUBS": lambda w, n: (w.owner, "POST", "/clubs", {"name": "Friday"}),
    "NEW_GAMES": lambda w, n: (w.owner, "POST", ["/games", f"/games/{w['over']}/rematch"][n % 2]),
    "NEW_INVITES": invite,
    "NEW_TOURNAMENTS": lambda w, n: (w.owner, "POST", "/tournaments", a_tournament(w)),
    "UNDOS": lambda w, n: (
        w.owner,
        "POST",
        f"/games/{w.without('practised')['practised']}/retry",
        {"turn": 1},
    ),
    "NEW_LEAGUES": lambda w, n: (w.owner, "POST", "/leagues", a_league(w)),
    "CHANGES": lambda w, n: (w.owner, "PATCH", f"/leagues/{w['league']}", {"name": f"Cup {n}"}),
    "NEW_REQUESTS": friend_request,
    "FRIENDS": friend_request,
    "UNANSWERED": lambda w, n: (w.nobody.guest(), "PUT", f"/me/friends/{w['owner']}"),
    "SEAT_CHANGES": lambda w, n: (
        w.owner,
        "POST",
        f"/games/{w['shared']}/sit",
        {"seat": ["east", "west"][n % 2]},
    ),
    "REPORTS": lambda w, n: (w.owner, "POST", "/reports", {"player": w["mate"], "reason": "name"}),
    "BLOCKS": lambda w, n: (w.owner, "PUT", f"/me/blocks/{w.nobody.guest().id}"),
    "NEW_TICKETS": lambda w, n: (w.owner, "POST", "/queue", {"preset": ["quick", "whiz"][n % 2]}),
    "HINTS": lambda w, n: (w.owner, "GET", f"/games/{w['playing']}/hint"),
    "REVIEWS": lambda w, n: (w.owner, "GET", f"/games/{w['scored']}/hands/1/review"),
    "REPLAYS": lambda w, n: (w.owner, "GET", f"/games/{w['over']}/{['replay', 'record'][n % 2]}"),
    "CLUBS": club_by_founding_or_joining,
    "UNFINISHED_GAMES": lambda w, n: (w.owner, "POST", "/games"),
    "OPEN_INVITES": invite,
    "PACE_CHANGES": lambda w, n: (
        w.owner,
        "PATCH",
        f"/games/{w['bidding']}",
        {"pace": ["fast", "normal"][n % 2]},
    ),
}

"""People at tables, who retry as a good client does and remember what they were told."""

import http.client
import json
import random
import ssl
import threading
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from games.engine.seats import SEATS
from tests.support.client import API, Caller
from tests.support.play import eventually, is_over
from tests.support.queueing import game_of, registered, seat_of

TARGET_SCORE = 200
TIMEOUT_SECONDS = 20
RETRY_SECONDS = 0.5
#: Seconds for a turn, and who is idle. All but the last run out within a long fault.
DUO_CLOCKS = ((2, "north"), (6, None), (11, None), (3, "north"), (30, None))

_ONE_FOUR_AT_A_TIME = threading.Lock()  # in the queue, so that they are matched with each other


class Exchange(NamedTuple):
    started: float
    seconds: float
    is_move: bool
    status: int | None  # None: the connection failed
    retry_after: bool
    game: str = ""


class Acknowledged(NamedTuple):
    """A move that got a 200, with the version and the log's hash that came with it."""

    move: dict[str, Any]
    version: int
    log_hash: str
    at: float = 0


@dataclass
class Room:
    """What all the tables share."""

    urls: list[str]
    #: How long a player waits before looking again: during the faults, and after them.
    pause: float
    hurried_pause: float
    #: For URLs that begin with https.
    tls: ssl.SSLContext | None = None
    #: When the database last lost commits. A view that was asked for before then may be untrue.
    went_back_at: float = 0
    exchanges: list[Exchange] = field(default_factory=list)
    hurry: threading.Event = field(default_factory=threading.Event)
    closed: threading.Event = field(default_factory=threading.Event)

    def connect(self) -> http.client.HTTPConnection:
        address = urlsplit(random.choice(self.urls)).netloc
        if self.tls:
            return http.client.HTTPSConnection(address, timeout=TIMEOUT_SECONDS, context=self.tls)
        return http.client.HTTPConnection(address, timeout=TIMEOUT_SECONDS)


class Closed(Exception):
    """The run has ended."""


class Table(threading.Thread):
    """An `idle` person never moves. They come back when marked away, so their clock runs again."""

    def __init__(
        self, room: Room, game: str, people: dict[str, Caller], idle: str | None = None
    ) -> None:
        super().__init__(daemon=True)
        self.room, self.game, self.people, self.idle = room, game, people, idle
        self.view = people["south"].get(game)
        self.changed_at = self._asked_at = time.time()
        self.acknowledged: list[Acknowledged] = []
        self.surprises: list[str] = []
        self._link: http.client.HTTPConnection | None = None

    @property
    def turn(self) -> float:
        view = self.view
        return float("inf") if is_over(view) else view["turn"]["number"]

    @property
    def playing(self) -> bool:
        return self.is_alive() and (self.in_doubt or not is_over(self.view))

    @property
    def in_doubt(self) -> bool:
        return self._asked_at < self.room.went_back_at

    def run(self) -> None:
        try:
            while True:
                if not is_over(self.view):
                    self._act()
                elif self.in_doubt:  # its end may have been lost
                    self._ask("south", "GET", "")
                else:
                    self._wait(RETRY_SECONDS)
        except Closed:
            pass
        except Exception as error:
            self.surprises.append(f"its player gave up: {error!r}")

    def _act(self) -> None:
        view, hurrying = self.view, self.room.hurry.is_set()
        seat = view["turn"]["seat"]
        movers = [each for each in self.people if each != self.idle]
        away = [
            each for each in (movers if hurrying else self.people) if view["seats"][each]["away"]
        ]
        if hurrying and view["pace"] != "instant":
            self._ask("south", "PATCH", "", {"pace": "instant"})
        elif away:
            self._ask(away[0], "POST", "/resume", {})
        elif seat not in movers:
            self._wait(self.room.hurried_pause if hurrying else self.room.pause)
            self._ask("south", "GET", "")
        elif seat != view["you"]["seat"]:
            self._ask(seat, "GET", "")
        else:
            self._wait(0 if hurrying else self.room.pause / 2)
            self._move(seat, view)

    def _move(self, seat: str, view: dict[str, Any]) -> None:
        if view["phase"] == "bidding":
            route, move = "/bids", {"tricks": random.randint(2, 3)}
        else:
            route, move = "/plays", {"card": random.choice(view["you"]["legal_cards"])}
        move["turn"] = view["turn"]["number"]
        if self._ask(seat, "POST", route, move):
            told = self.view["version"], self.view["log_hash"], time.time()
            self.acknowledged.append(Acknowledged(move | {"seat": seat, "by": "player"}, *told))
        else:
            self._ask(seat, "GET", "")

    def _ask(self, seat: str, method: str, route: str, body: Any = None) -> bool:
        """Send the same request until it is answered. True if the answer is a view."""
        while True:
            asked_at = time.time()
            status, answer = self._send(seat, method, route, body)
            if status and status < 500:
                break
            self._wait(RETRY_SECONDS)
        if status == 200:
            view = json.loads(answer)
            if view["version"] != self.view["version"]:
                self.changed_at = time.time()
            self.view, self._asked_at = view, asked_at
            return True
        code = json.loads(answer)["code"]
        # A clock may have moved for them meanwhile, and a game may end while its pace is changed.
        raced = self.view["turn_seconds"] or method == "PATCH"
        went_back = self.in_doubt and status in (409, 422)
        if not (went_back or (raced and code in ("stale_turn", "game_over"))):
            self.surprises.append(f"{method} {route} {body} was refused with {code}")
            self._wait(RETRY_SECONDS)
        if code == "game_over":
            self._ask(seat, "GET", "")
        return False

    def _send(self, seat: str, method: str, route: str, body: Any) -> tuple[int | None, bytes]:
        self._wait(0)
        self._link = self._link or self.room.connect()
        headers = self.people[seat].headers | {"Content-Type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        started, status, answer, retry_after = time.time(), None, b"", False
        try:
            self._link.request(method, API + self.game + route, content, headers)
            response = self._link.getresponse()
            answer = response.read()
            status, retry_after = response.status, "Retry-After" in response.headers
        except (OSError, http.client.HTTPException):
            self._link.close()
            self._link = None
        is_move = route in ("/bids", "/plays")
        seconds = time.time() - started
        exchange = Exchange(started, seconds, is_move, status, retry_after, self.view["id"])
        self.room.exchanges.append(exchange)
        return status, answer

    def _wait(self, seconds: float) -> None:
        if self.room.closed.wait(seconds * random.uniform(0.5, 1.5)):
            raise Closed


def open_table(room: Room, nobody: Caller, number: int, pace: str) -> Table:
    """Half are Duo, some with an idle partner. Of the rest, two in five are solo, two are tables
    of two to four people, and one is a rated game from the queue. One in five has expert bots.
    """
    if number % 10 == 4:
        return _from_the_queue(room, nobody)
    host = nobody.guest()
    settings = {
        "pace": pace,
        "bot_level": "expert" if number % 5 == 2 else "casual",
        "rules": {
            "target_score": TARGET_SCORE,
            "deuces": number % 3 == 0,
            "jokers": number % 4 == 0,
        },
    }
    if number % 10 in (2, 8):
        game, code = host.table(**settings)
        people = {"south": host} | {seat: nobody.guest() for seat in SEATS[1 : 2 + number % 3]}
        for seat, player in people.items():
            player.post(f"/tables/{code}/join", seat=seat)
        host.post(f"{game}/start")
        return Table(room, game, people)
    if number % 2 == 0:
        return Table(room, host.solo(**settings), {"south": host})
    partner = nobody.guest()
    club = host.found_club(partner)
    seconds, idle = DUO_CLOCKS[number // 2 % len(DUO_CLOCKS)]
    game = host.duo(club, partner, turn_seconds=seconds, **settings)
    return Table(room, game, {"south": host, "north": partner}, idle)


def _from_the_queue(room: Room, nobody: Caller) -> Table:
    four = registered(nobody, 4)
    with _ONE_FOUR_AT_A_TIME:
        for player in four:
            player.post("/queue", preset="quick", rated=True)
        game = eventually(lambda: game_of(four[0]))
    return Table(room, game, {seat_of(player, game): player for player in four})

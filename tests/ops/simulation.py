"""One table on a network that drops, repeats, delays and reorders everything, all from one seed.

The routes, services, sweeper and database are the real ones. Time, chance and delivery are not.
"""

import heapq
from collections import Counter
from datetime import timedelta
from functools import partial
from itertools import count
from random import Random

from games.engine.deal import RandomChance
from games.features.queue import matcher
from games.lobby import arranging
from games.play import tables, thinking
from games.scheduling import schedule, tasks
from games.scheduling.sweeper import Sweeper
from games.store import table
from tests.support.logs import stored
from tests.support.play import is_over, my_turn, service_was_up

DROPPED, REPEATED, DELAYED = 0.15, 0.15, 0.15
LIMIT = timedelta(hours=2)
KINDS = ("solo", "duo", "table", "queue")
#: The most at a table of people, where nearly every move takes several requests.
HANDS = 2


class Network:
    def __init__(self, rng, clock):
        self.rng, self.clock = rng, clock
        self.happened = Counter()
        self._waiting, self._order = [], count()

    def later(self, seconds, action):
        due = self.clock.moment + timedelta(milliseconds=round(1000 * max(0, seconds)))
        heapq.heappush(self._waiting, (due, next(self._order), action))

    def send(self, kind, action, delay=0):
        if self._befalls(kind, "dropped", DROPPED):
            return
        for _ in range(1 + self._befalls(kind, "repeated", REPEATED)):
            longest = 6 if self._befalls(kind, "delayed", DELAYED) else 0.05
            self.later(delay + self.rng.uniform(0, longest), action)

    def deliver_one(self):
        due, _, action = heapq.heappop(self._waiting)
        self.clock.moment = max(self.clock.moment, due)
        action()

    def _befalls(self, kind, what, chance):
        befalls = self.rng.random() < chance
        self.happened[kind, what] += befalls
        return befalls


class Player:
    """Acts on the latest view that reached them, and on a second try may choose another card."""

    def __init__(self, caller, game, network):
        self.caller, self.game, self.network = caller, game, network
        self.view = caller.get(game)
        self.acknowledged = []

    def act(self):
        view, rng = self.view, self.network.rng
        if is_over(view):
            return
        self.network.later(rng.uniform(0.5, 2), self.act)
        if view["paused"] or view["seats"][view["you"]["seat"]]["away"]:
            request = "POST", "/resume", {}
        elif not my_turn(view) or rng.random() < 0.2:
            request = "GET", "", None
        elif view["phase"] == "bidding":
            request = "POST", "/bids", {"tricks": rng.randint(2, 4), "turn": view["turn"]["number"]}
        else:
            card = rng.choice(view["you"]["legal_cards"])
            request = "POST", "/plays", {"card": card, "turn": view["turn"]["number"]}
        self.network.send("request", partial(self._arrive, *request))

    def _arrive(self, method, route, body):
        before = stored(self.game).count() if body else None
        answer = self.caller.send(method, self.game + route, body)
        if answer.status_code == 200:
            if body:
                self.acknowledged.append(body | {"seat": self.view["you"]["seat"], "by": "player"})
            self.network.send("answer", partial(self._hear, answer.json()))
        else:
            assert answer.json()["code"] in ("stale_turn", "game_over"), answer.text
            assert before in (None, stored(self.game).count()), "A refused move left an event."
            self.network.send("request", partial(self._arrive, "GET", "", None))

    def _hear(self, view):
        if view["version"] >= self.view["version"]:
            self.view = view


class Simulation:
    def __init__(self, seed, clock, patch):
        self.rng = rng = Random(seed)
        self.clock = clock
        clock.moment = clock.moment.replace(microsecond=0)
        self.network = Network(rng, clock)
        self._think = schedule.think
        patch.setattr(table, "_CHANCE", RandomChance(rng))
        patch.setattr(tables, "secrets", rng)
        patch.setattr(thinking, "Random", lambda seed: rng)
        patch.setattr(tasks, "queue_due", self._queue_due)
        patch.setattr(schedule, "think", self._think_slowly)
        patch.setattr(arranging, "MAX_HANDS", HANDS)
        self._sweeper = Sweeper()

    def play(self, kind, four, club, until=is_over):
        """Give the game and its players, once each of them has seen a view that is wanted."""
        self._give_up = self.clock.moment + LIMIT
        self._sweep()
        game, callers = self._queue(four[:3]) if kind == "queue" else self._open(kind, four, club)
        players = [Player(caller, game, self.network) for caller in callers]
        for player in players:
            player.act()
        while not all(until(player.view) for player in players):
            assert self.clock.moment < self._give_up, f"The table stalled at {stored(game).last()}."
            self.network.deliver_one()
        return game, players

    def _queue(self, callers):
        """Three ask until they hear of a match. Late copies of their requests go on arriving."""
        heard = {}

        def ask(caller):
            if not heard.get(caller):
                self.network.later(self.rng.uniform(0.5, 2), partial(ask, caller))
                self.network.send("request", partial(arrive, caller))

        def arrive(caller):
            if game := caller.post("/queue")["game"]:
                self.network.send("answer", partial(heard.update, {caller: f"/games/{game}"}))

        for caller in callers:
            ask(caller)
        while len(heard) < len(callers):
            assert self.clock.moment < self._give_up, "The queue stalled."
            self.network.deliver_one()
        [game] = set(heard.values())
        return game, callers

    def _open(self, kind, four, club):
        rng = self.rng
        settings = {
            "pace": rng.choice(("instant", "fast")),
            "turn_seconds": rng.choice((3, 6)),
            "rules": {
                "target_score": 100,
                "deuces": rng.random() < 0.5,
                "jokers": rng.random() < 0.5,
            },
        }
        host, partner, *_ = four
        if kind == "solo":
            return host.solo(**settings), [host]
        if kind == "duo":
            return host.duo(club, partner, **settings), [host, partner]
        settings["rules"]["max_hands"] = HANDS
        game, code = host.table(**settings)
        callers = four[: rng.randint(2, 4)]
        for caller in callers:
            caller.post(f"/tables/{code}/join")
        host.post(f"{game}/start")
        return game, callers

    def _sweep(self):
        self.network.later(0.3, self._sweep)
        service_was_up()
        self._sweeper.sweep()
        matcher.run_pass()

    def _queue_due(self, game_ids, asked_at):
        self.network.send("task", partial(tasks.play_due, list(map(str, game_ids)), asked_at))
        return True

    def _think_slowly(self, *arguments, **options):
        """Other things happen between a task's reading the game and its commit."""
        while self.rng.random() < 0.3:
            self.network.deliver_one()
        return self._think(*arguments, **options)
